// Which files a model may read.
#include <sys/stat.h>

#include "io/model_files.hpp"
#include "mesh/mesh_fixture.hpp"

namespace sfumato::test {
namespace {

namespace fs = std::filesystem;

class Confinement : public MeshFixture {
 protected:
  fs::path find(std::string_view name, const std::vector<fs::path>& allowed = {}) {
    return ModelFiles{chair, allowed}.find(name, chair).lexically_relative(fs::canonical(scratch / ""));
  }

  testing::AssertionResult withholds(std::string_view name, std::string_view words) {
    return fails_with(words, [&] { find(name); });
  }

  fs::path chair = scratch.write("shop/source/chair.obj", "");
  fs::path secret = scratch.write("private/secret.png", "");
};

TEST_F(Confinement, TheUsualPlacesJustWork) {
  for (const char* name : {"source/a.png", "source/deep/er/b.png", "textures/c.png", "images/d.png",
                           "source/chair.fbm/e.png", "textures/f.jpeg", "source/g h.png", "source/100%.png"}) {
    scratch.write(fs::path{"shop"} / name, "");
  }
  EXPECT_EQ(find("./A.PNG"), "shop/source/a.png");
  EXPECT_EQ(find(R"(Deep\ER\b.png)"), "shop/source/deep/er/b.png");
  EXPECT_EQ(find(R"(C:\Users\me\c.png)"), "shop/textures/c.png");
  EXPECT_EQ(find("../images/d.png"), "shop/images/d.png");
  EXPECT_EQ(find("file:///D:/work/e.png"), "shop/source/chair.fbm/e.png");
  EXPECT_EQ(find("/home/someone/f.jpg"), "shop/textures/f.jpeg");
  EXPECT_EQ(find("g%20h.png"), "shop/source/g h.png");
  EXPECT_EQ(find("100%.png"), "shop/source/100%.png");
}

TEST_F(Confinement, NoSpellingLeadsOutside) {
  for (const std::string& name :
       {secret.string(), "file://" + secret.string(), std::string{"../../private/secret.png"},
        std::string{R"(..\..\private\secret.png)"}, std::string{"%2e%2e/%2e%2e/private/secret.png"},
        std::string{"../textures/../../private/secret.png"}}) {
    EXPECT_TRUE(withholds(name, "--allow")) << name;
    EXPECT_EQ(find(name, {scratch / "private"}), "private/secret.png") << name;
  }
  EXPECT_TRUE(fails_with("--allow", [&] { find(secret.string(), {scratch / "priv"}); }));
}

TEST_F(Confinement, TheMessageDoesNotTellWhatExistsOutside) {
  EXPECT_TRUE(withholds("../../private/secret.png", "is outside the folders"));
  EXPECT_TRUE(withholds("../../private/absent.png", "is outside the folders"));
}

TEST_F(Confinement, LinksAreJudgedByWhereTheyLead) {
  fs::create_symlink(secret, scratch / "shop/source/wood.png");
  fs::create_directory_symlink(secret.parent_path(), scratch / "shop/textures");
  fs::create_symlink(scratch.write("shop/source/real.png", ""), scratch / "shop/source/alias.png");
  EXPECT_TRUE(withholds("wood.png", "is a link that leads outside"));
  EXPECT_TRUE(withholds("../textures/secret.png", "is a link that leads outside"));
  EXPECT_EQ(find("alias.png"), "shop/source/real.png");
}

TEST_F(Confinement, AFolderThatEveryoneSharesIsNotTheModelsOwn) {
  scratch.write("shop/source/another-job/photo.png", "");
  EXPECT_EQ(find("another-job/photo.png"), "shop/source/another-job/photo.png");
  fs::permissions(chair.parent_path(), fs::perms::sticky_bit, fs::perm_options::add);
  EXPECT_TRUE(withholds("another-job/photo.png", "--allow"));
}

TEST_F(Confinement, AddressesAndPipesAreNotOpened) {
  ASSERT_EQ(mkfifo((scratch / "shop/source/pipe.png").c_str(), 0600), 0);
  EXPECT_TRUE(withholds("pipe.png", "a device or a pipe"));
  EXPECT_TRUE(withholds("https://example.invalid/a.png", "may not fetch"));
  EXPECT_TRUE(withholds(R"(\\example.invalid\share\a.png)", "may not fetch"));
  fs::rename(scratch / "shop/source/pipe.png", scratch / "pipe.obj");
  EXPECT_TRUE(fails_with("a device or a pipe", [&] { read(scratch / "pipe.obj"); }));
}

TEST_F(Confinement, EveryFormatThatNamesFilesIsHeldToIt) {
  paint("private/secret.png", {1, 0, 0, 1});
  scratch.write("shop/source/a.mtl", "newmtl m\nmap_Kd ../../private/secret.png\n");
  scratch.write("shop/source/a.bin", std::string(36, '\0'));
  const std::map<std::string, std::string> models{
      {"a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"},
      {"a.ply",
       "ply\nformat ascii 1.0\ncomment TextureFile ../../private/secret.png\nelement vertex 3\nproperty float x\n"
       "property float y\nproperty float z\nproperty float s\nproperty float t\nelement face 1\n"
       "property list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n"},
      {"a.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 36}],
         "bufferViews": [{"buffer": 0, "byteLength": 36}], "nodes": [{"mesh": 0}],
         "accessors": [{"bufferView": 0, "type": "VEC3", "count": 3, "componentType": 5126},
                       {"bufferView": 0, "type": "VEC2", "count": 3, "componentType": 5126}],
         "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
         "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
         "textures": [{"source": 0}], "images": [{"uri": "../../private/secret.png"}]})"}};
  for (const auto& [name, text] : models) {
    SCOPED_TRACE(name);
    const fs::path file = scratch.write("shop/source/" + name, text);
    EXPECT_FALSE(read(file).materials.at(0).color.texture);
    EXPECT_TRUE(warned_of("--allow")) << warnings;
    EXPECT_TRUE(read_model(file, print_warning, {scratch / "private"})->materials.at(0).color.texture);
  }
}

}  // namespace
}  // namespace sfumato::test
