// The habits of particular programs, and files that are not what their names say.
#include "mesh/mesh_fixture.hpp"

namespace sfumato::test {
namespace {

using namespace std::string_literals;
using Exporters = MeshFixture;

constexpr const char* kCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

TEST_F(Exporters, TheTwoSidesOfASketchUpFaceEachShowTheirMaterial) {
  scratch.write("a.mtl", "newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1\n");
  mesh_of("a.obj", kCorners + "usemtl front\nf 1 2 3\nusemtl back\nf 3 2 1\n"s);
  const std::vector<Part>& parts = model->nodes[0].parts;
  ASSERT_EQ(parts.size(), 2);
  const float gap = corners_of(*parts[1].mesh)[0][2] - corners_of(*parts[0].mesh)[0][2];
  EXPECT_GT(gap * area_of(*parts[1].mesh, 0).z, 0);  // so each is in front, seen from its own side
  EXPECT_LT(std::abs(gap), 1e-4f);
}

TEST_F(Exporters, ZBrushPaintsInComments) {
  const Mesh mesh = mesh_of("a.obj", kCorners + "#MRGB ffff0000ff00ff00\n#MRGB ff0000ff\nf 1 2 3\n"s);
  EXPECT_EQ(mesh.colors, (std::vector<Float4>{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}}));
}

TEST_F(Exporters, EachUdimTileHasItsOwnTexture) {
  paint("t.1001.png", {1, 0, 0, 1});
  paint("t.1012.png", {0, 0, 1, 1});
  scratch.write("a.mtl", "newmtl Scan\nmap_Kd t.<UDIM>.png\n");
  mesh_of("a.obj", kCorners + "vt 0.5 0.5\nvt 1.5 1.5\nusemtl scan\nf 1/1 2/1 3/1\nf 1/2 2/2 3/2\n"s);
  ASSERT_EQ(model->materials.size(), 2);
  EXPECT_EQ(to_image(*model->materials[1].color.texture->bitmap).pixels[0], (Float4{0, 0, 1, 1}));
  EXPECT_EQ(warnings, "");
}

TEST_F(Exporters, SlipsInAnObjFileAreOfNoAccount) {
  const std::vector<Float3> clean = corners_of(mesh_of("a.obj", kCorners + "f 1 2 3\n"s));
  for (const std::string& text : {"f 1 2 3\n"s + kCorners, kCorners + "vn -1.#IND00 1.#QNAN0 0\nf 1//1 2//1 3//1\n"s,
                                  kCorners + "f 1 2 3\n\x1a\0\0"s, "v 1e-400 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"s}) {
    EXPECT_EQ(corners_of(mesh_of("a.obj", text)), clean) << text;
  }
}

TEST_F(Exporters, AFileOfAnotherKindIsNamedForWhatItIs) {
  for (const char* name : {"a.obj", "a.ply", "a.stl", "a.off", "a.glb", "a.gltf", "a.fbx", "a.dae", "a.3mf"}) {
    EXPECT_TRUE(refuses(name, "\n<!DOCTYPE html><html></html>", "a web page")) << name;
    EXPECT_TRUE(refuses(name, "\0\x05\x16\x07"s, "macOS")) << name;
    EXPECT_TRUE(refuses(name, "version https://git-lfs.github.com/spec/v1\n", "LFS")) << name;
    EXPECT_TRUE(refuses(name, "", "empty")) << name;
  }
  EXPECT_TRUE(refuses("a.obj", "\xff\xfev\0 \0"s, "UTF-16"));
  EXPECT_TRUE(refuses("a.obj", kCorners + std::string(600, '\0') + "\nf 1 2 3\n", "blank"));
}

}  // namespace
}  // namespace sfumato::test
