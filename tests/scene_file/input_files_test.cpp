#include "sfumato/input_files.hpp"

#include <gtest/gtest.h>

#include "support/scratch.hpp"

namespace sfumato {
namespace {

using namespace std::string_literals;

class NamedFiles : public testing::Test {
 protected:
  void add(const std::string& name, std::string_view bytes, const std::vector<Override>& overrides = {}) {
    files.add(scratch.write(name, bytes), overrides);
  }

  void expect_named(const std::vector<std::string>& names) const {
    for (const std::string& name : names) EXPECT_TRUE(files.contains(scratch / name)) << name;
    EXPECT_FALSE(files.contains(scratch / "other.png"));
  }

  test::Scratch scratch;
  InputFiles files;
};

TEST_F(NamedFiles, OfAnObjAreItsLibrariesAndEveryMapInThem) {
  scratch.write("elsewhere/Refused.png", "");
  scratch.write("m/textures/moved.png", "");
  scratch.write("m/a.mtl",
                "newmtl a\nKd damaged\nmap_Ka -s 2 2 an ambient.png\ndisp ../elsewhere/refused.png\n"
                "refl -type sphere C:\\maps\\moved.png\n");
  add("m/m.obj", "f 1 2 3\nmtllib a.mtl missing.mtl\n");
  expect_named({"m/m.obj", "m/a.mtl", "m/missing.mtl", "m/m.mtl", "m/an ambient.png", "elsewhere/Refused.png",
                "m/textures/moved.png", "m/moved.png"});
}

TEST_F(NamedFiles, IncludeEveryUdimTile) {
  scratch.write("Skin.1012.png", "");
  scratch.write("m.mtl", "newmtl a\nmap_Kd skin.<UDIM>.png\n");
  add("m.obj", "usemtl a\n");
  expect_named({"Skin.1012.png", "skin.1001.png", "skin.2000.png"});
  EXPECT_FALSE(files.contains(scratch / "skin.0007.png"));
}

TEST_F(NamedFiles, OfTheOtherFormatsAreTheirBuffersAndImages) {
  add("a.gltf", R"({"buffers": [{"uri": "a%20b.bin"}], "images": [{"uri": 1}, {"uri": "unused.png"}]})");
  add("a.glb", "glTF\2\0\0\0\0\0\0\0\x1e\0\0\0JSON"s + R"({"images":[{"uri":"glb.png"}]})" + "binary");
  add("a.ply", "ply\ncomment TextureFile ply.png\nend_header\n");
  add("text.fbx", "Texture: 1 {\n\tRelativeFilename: \"maps\\text.png\"\n}");
  add("binary.fbx", "\x10RelativeFilenameS\x0a\0\0\0binary.png\0\0"s);
  add("a.dae", "<COLLADA><image><init_from> a&amp;b.png </init_from></image><image><init_from><ref>ref.png</ref>");
  expect_named({"a b.bin", "unused.png", "glb.png", "ply.png", "text.png", "binary.png", "a&b.png", "ref.png"});
}

TEST_F(NamedFiles, OfASceneFileAreKnownDespiteFaultsAndOverrides) {
  scratch.write("a.obj", "mtllib a.mtl\n");
  add("scene.toml", R"(
misspelt = 1
render.mask = "mask.png"
environment.file = "displaced.hdr"
material.oak = { color = "oak.png", normal = { file = "bumps" } }
object = [{ file = "missing.obj" }, { file = "a.obj", name = "other.png" }])",
      {{"environment", scratch / "sky.hdr"}});
  expect_named({"scene.toml", "mask.png", "displaced.hdr", "sky.hdr", "oak.png", "bumps", "missing.obj", "a.mtl"});
}

TEST_F(NamedFiles, AreSoughtOnlyUntilTheSearchIsStopped) {
  const std::filesystem::path model = scratch.write("a.obj", "mtllib a.mtl\n");
  EXPECT_THROW(files.add(model, {}, {.carry_on = [] { return false; }}), Interrupted);
}

TEST_F(NamedFiles, AreKnownThroughLinks) {
  std::filesystem::create_symlink(scratch.write("real.mtl", ""), scratch / "a.mtl");
  std::filesystem::create_directory_symlink(scratch / "", scratch / "here");
  add("a.obj", "mtllib a.mtl missing.mtl\n");
  expect_named({"real.mtl", "here/a.obj", "here/missing.mtl"});
}

}  // namespace
}  // namespace sfumato
