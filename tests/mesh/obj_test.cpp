#include <fmt/format.h>
#include <rapidcheck.h>

#include <cmath>

#include "mesh/mesh_fixture.hpp"

namespace sfumato {
namespace {

using test::area_of;
using test::corners_of;

const std::string kPoints = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

class Obj : public test::MeshFixture {
 protected:
  Material material_of(const std::string& statements, const std::string& header = "") {
    scratch.write("lib.mtl", header + "newmtl m\n" + statements);
    mesh_of("a.obj", "mtllib lib.mtl\nusemtl m\n" + kPoints + "f 1 2 3");
    return model->materials.at(0);
  }
};

/// A closed prism about Z, whose faces share no vertices.
std::string prism(int sides) {
  const auto vertex = [&](int i, int z) {
    const double angle = 2 * std::numbers::pi * (i % sides) / sides;
    return fmt::format("v {} {} {}\n", std::cos(angle), std::sin(angle), z);
  };
  std::string text;
  for (int i = 0; i < sides; ++i) {
    text += vertex(i, 0) + vertex(i + 1, 0) + vertex(i + 1, 1) + vertex(i, 1) + "f -4 -3 -2 -1\n";
    text += vertex(i, 1) + vertex(i + 1, 1) + "v 0 0 1\nf -3 -2 -1\n";
  }
  return text;
}

TEST_F(Obj, UntidyFilesGiveTheCleanResult) {
  for (const std::string& text : {
           kPoints + "f 1 2 3\n",
           kPoints + "f -3 -2 -1",
           kPoints + "f 1/ 2// 3/0/0 # note\nf 1 2\nl 1 2\n",
           kPoints + "f 1/1/1 2/2/2 3/3/3",
           kPoints + "# from C:\\models\\\nf 1 \\\r\n 2\\\n 3\n",
           "\xef\xbb\xbf" + kPoints + "o a b\ng\nusemtl (null)\nf 1 2 3",
           std::string{"v 0 0 0\r\n\r\n\tv  +1.\t0 0 1.0\r\nv -0 .1E1 1e-60#note\r\nf 1 2 3 \r\n"},
           std::string{"v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r"},
       }) {
    EXPECT_EQ(corners_of(mesh_of("模型 a.OBJ", text)), (std::vector<Float3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})) << text;
    EXPECT_EQ(warnings, "");
  }
}

TEST_F(Obj, FaultsSayWhereTheyAre) {
  EXPECT_TRUE(refuses("a.obj", kPoints + "f 1 2 4", "a.obj:4:7: error: there is no vertex 4: the file has 3"));
  EXPECT_TRUE(refuses("a.obj", kPoints + "f 0 1 2", "count from 1"));
  EXPECT_TRUE(refuses("a.obj", kPoints + "f -4 1 2", "no vertex -4"));
  EXPECT_TRUE(refuses("a.obj", "v 0 0 0\r\nv 1,5 0 0", "decimal points"));
  EXPECT_TRUE(refuses("a.obj", "v 0 0 0\r\nv 1 0\r\n", "a.obj:2:6: error: a number is missing"));
  EXPECT_TRUE(refuses("a.obj", kPoints + "v nan 0 0\nf 1 2 4", "not finite"));
  EXPECT_TRUE(refuses("a.obj", "v 0 0 \xe9\xff", "is not a number"));
  EXPECT_TRUE(refuses("a.obj", "hello", "no faces and no points"));
}

TEST_F(Obj, AttributesFollowTheirCorners) {
  const Mesh mesh = mesh_of("a.obj",
                            "v 0 0 0 0.5 0 1\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nvt 0.25 0.75 0\nvt 1\nvn 0 3 0\nvn 0 0 0\n"
                            "f 1/1/1 2/2/1 3/2/2\nf 1/2/1 2/2/1 3/2/1");
  EXPECT_EQ(mesh.indices, (std::vector<std::uint32_t>{0, 1, 2, 3, 1, 4}));
  EXPECT_EQ(mesh.uvs[0][0], (Float2{0.25f, 0.25f}));
  EXPECT_EQ(mesh.uvs[0][1], (Float2{1, 1}));
  EXPECT_EQ(mesh.normals[0], (Float3{0, 1, 0}));
  EXPECT_EQ(mesh.normals[2], (Float3{0, 0, 1})) << "a zero normal is made anew";
  EXPECT_NEAR(mesh.colors[0][0], 0.2140, 1e-4);
  EXPECT_EQ(model->materials[0].color.factor, (Color{1, 1, 1}));
}

TEST_F(Obj, FarCoordinatesKeepTheirDetail) {
  const Mesh mesh = mesh_of("a.obj", "v 5000000 0 0\nv 5000000.002 0 0\nv 5000000 0.002 0\nf 1 2 3");
  EXPECT_NEAR(model->nodes[0].transform.translation[0] + mesh.positions[1][0], 5000000.002, 1e-7);
}

TEST_F(Obj, AnyStarIsCoveredExactlyOnce) {
  EXPECT_TRUE(rc::check([&](const std::array<std::uint8_t, 13>& radii, bool clockwise) {
    const double step = (clockwise ? -2 : 2) * std::numbers::pi / 13;
    std::string text;
    double area = 0;
    for (int i = 0; i < 13; ++i) {
      const double radius = radii[i] + 1;
      text += fmt::format("v {} 7 {}\n", radius * std::sin(i * step), radius * std::cos(i * step));
      area += radius * (radii[(i + 1) % 13] + 1) * std::abs(std::sin(step)) / 2;
    }
    const Mesh mesh = mesh_of("a.obj", text + "f 1 2 3 4 5 6 7 8 9 10 11 12 13");
    double covered = 0;
    for (int i = 0; i < 11; ++i) covered += std::max(area_of(mesh, i).y * (clockwise ? -1 : 1), 0.f);
    RC_ASSERT(std::abs(covered / area - 1) < 1e-4);
  }));
}

TEST_F(Obj, APolygonBridgedToAHoleLeavesItOpen) {
  const Mesh mesh =
      mesh_of("a.obj", "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\nf 1 2 3 4 1 5 6 7 8 5");
  float area = 0;
  for (int i = 0; i < 8; ++i) area += length(area_of(mesh, i));
  EXPECT_FLOAT_EQ(area, 8);
}

TEST_F(Obj, ShadingIsSmoothButForCreases) {
  const Mesh round = mesh_of("a.obj", prism(16));
  for (std::size_t i = 0; i < round.indices.size(); ++i) {
    const auto [x, y, z] = round.positions[round.indices[i]];
    const Vec3<float> expected = i % 9 < 6 ? Vec3<float>{x, y, 0} : Vec3<float>{0, 0, 1};
    ASSERT_LT(length(to_vec(round.normals[round.indices[i]]) - expected), 1e-5) << i;
  }
  const Mesh square = mesh_of("a.obj", prism(4));
  for (std::size_t i = 0; i < square.indices.size(); ++i) {
    ASSERT_LT(length(to_vec(square.normals[square.indices[i]]) - normalize(area_of(square, i / 3))), 1e-5) << i;
  }
  EXPECT_TRUE(mesh_of("a.obj", "s off\n" + prism(16)).normals.empty());

  const std::string fold = kPoints + "v 1 1 0.1\n";
  EXPECT_EQ(mesh_of("a.obj", fold + "s 1\nf 1 2 3\nf 2 4 3").positions.size(), 4);
  EXPECT_EQ(mesh_of("a.obj", fold + "s 1\nf 1 2 3\ns 2\nf 2 4 3").positions.size(), 6);
  EXPECT_EQ(mesh_of("a.obj", fold + "s 0\nf 1 2 3\ns 2\nf 2 4 3").normals.size(), 6);
}

TEST_F(Obj, MaterialsAreFoundByAwkwardNames) {
  scratch.write("My Lib.MTL", "newmtl Material #25\r\n\tKd 1 0 0 # red\r\n");
  scratch.write("other.mtl", "NEWMTL Material #26\nkd 0.5");
  mesh_of("a.obj", kPoints +
                       "usemtl Material #25\nf 1 2 3\nusemtl Material #26\nf 1 2 3\nusemtl lost\nf 1 2 3\n"
                       "mtllib .\\my lib.mtl other.mtl\n");
  const auto color = [&](int part) {
    return model->materials.at(model->nodes[0].parts.at(part).material).color.factor;
  };
  EXPECT_EQ(color(0), (Color{1, 0, 0}));
  EXPECT_EQ(color(1), (Color{0.5f, 0.5f, 0.5f}));
  EXPECT_TRUE(warned_of("no material is named 'lost'"));
  mesh_of("a.obj", "mtllib gone.mtl\nusemtl m\n" + kPoints + "f 1 2 3");
  EXPECT_TRUE(warned_of("'gone.mtl'"));
}

TEST_F(Obj, DissolveAndTransparencyAgree) {
  EXPECT_EQ(material_of("d 0.25").opacity.factor, 0.25f);
  EXPECT_EQ(material_of("Tr 0.75").opacity.factor, 0.25f);
  EXPECT_EQ(material_of("d 0.25\nTr 0.25").opacity.factor, 0.25f);
  EXPECT_EQ(material_of("Tr 1").opacity.factor, 1);
}

TEST_F(Obj, PhongBecomesMetallicRoughness) {
  const Material matte = material_of("Ks 0 0 0\nNs 30\nKe 5 4 3\nNi 0");
  EXPECT_EQ(matte.specular.factor, 0);
  EXPECT_FLOAT_EQ(matte.roughness.factor, 0.5f);
  EXPECT_EQ(matte.emission.factor, (Color{5, 4, 3}));
  EXPECT_EQ(matte.ior, 1.5f);

  const Material mirror = material_of("Kd 0.01\nKs 0.9\nillum 5");
  EXPECT_EQ(std::tuple(mirror.metallic.factor, mirror.roughness.factor, mirror.color.factor[0]),
            std::tuple(1, 0, 0.9f));
  const Material glass = material_of("Kd 0\nTf 0.1 0.1 0.1\nNi 2.5\nd 0.1\nillum 7");
  EXPECT_EQ(std::tuple(glass.transmission.factor, glass.opacity.factor, glass.ior), std::tuple(1, 1, 2.5f));
  EXPECT_FLOAT_EQ(glass.color.factor[0], 1);
  EXPECT_EQ(material_of("illum 4\nTf 1 1 1\nNi 1").transmission.factor, 0) << "as Maya writes what is opaque";

  const Material blender =
      material_of("Ns 250\nKa 0.75 0.75 0.75\nKd 0.1\nKs 0.5\nillum 3", "# Blender 3.4.1 MTL File\n");
  EXPECT_EQ(std::tuple(blender.roughness.factor, blender.metallic.factor), std::tuple(0.5f, 0.75f));
  const Material pbr = material_of("Ns 900\nPr 0.75\nPm 1\nPc 0.5");
  EXPECT_EQ(std::tuple(pbr.roughness.factor, pbr.metallic.factor, pbr.clearcoat.factor), std::tuple(0.75f, 1, 0.5f));
}

TEST_F(Obj, TexturesAreFoundAndTheirOptionsRead) {
  paint("Maps/Old Wood.png", {0.5f, 0, 0, 0.5f});
  paint("textures/n.png", {0.2f, 0.2f, 1, 1});
  const Material material = material_of(
      "Kd 0 0 0\nmap_Kd -s 2 3 -o 0.5 0.25 0 -blendu off -clamp on .\\maps\\old wood.PNG\n"
      "map_d Maps/Old Wood.png\nmap_Bump -bm 0.5 C:\\Users\\me\\n.png\nmap_Ka gone.png");
  EXPECT_EQ(warnings, "");
  ASSERT_TRUE(material.color.texture && material.opacity.texture && material.normal.texture);
  EXPECT_EQ(material.color.factor, (Color{1, 1, 1}));
  EXPECT_TRUE(material.color.texture->srgb);
  EXPECT_EQ(material.color.texture->wrap[1], Wrap::kClamp);
  EXPECT_EQ(material.color.texture->uv_transform, (std::array{Float3{2, 0, 0.5f}, Float3{0, 3, -2.25f}}));
  EXPECT_EQ(material.opacity.texture->channel, 3);
  EXPECT_EQ(material.normal.factor, 0.5f);

  paint("height.png", {0.5f, 0.5f, 0.5f, 1});
  scratch.write("empty.png", "");
  const Material lacking = material_of("Kd 0 0 0\nmap_Kd gone.png\nbump height.png\nmap_Ke empty.png");
  EXPECT_TRUE(warned_of("'gone.png'") && warned_of("'height.png'") && warned_of("empty.png")) << warnings;
  EXPECT_FALSE(lacking.normal.texture);
  EXPECT_GT(lacking.color.factor[0], 0);
}

}  // namespace
}  // namespace sfumato
