#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "mesh/mesh_fixture.hpp"

namespace sfumato {
namespace {

using test::corners_of;
using Ply = test::MeshFixture;
using Stl = test::MeshFixture;
using Models = test::MeshFixture;

const std::vector<Float3> kTriangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
const std::string kXyz = "property float x\nproperty float y\nproperty float z\n";
const std::string kFace = "element face 1\nproperty list uchar int vertex_indices\n";

template <class T>
std::string packed(std::initializer_list<T> values, std::endian order = std::endian::little) {
  std::string bytes;
  for (const T value : values) {
    auto stored = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (order != std::endian::native) std::ranges::reverse(stored);
    bytes.append(stored.begin(), stored.end());
  }
  return bytes;
}

std::string text_ply(const std::string& header, const std::string& rows) {
  return "ply\nformat ascii 1.0\n" + header + "end_header\n" + rows;
}

/// Its first byte of data is a line feed.
std::string binary_ply(std::endian order) {
  std::string bytes =
      fmt::format("ply\nformat binary_{}_endian 1.0\nelement vertex 3\nproperty uchar flags\n{}{}end_header\n",
                  order == std::endian::big ? "big" : "little", kXyz, kFace);
  for (const auto& [x, y, z] : kTriangle) bytes += "\n" + packed({x, y, z}, order);
  return bytes + "\3" + packed({0, 1, 2}, order);
}

std::string binary_stl(std::uint32_t count) {
  return fmt::format("{:80}", "solid part") + packed({count}) + packed<float>({9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 1, 0}) +
         "  ";
}

TEST_F(Ply, EveryLayoutGivesTheSameTriangle) {
  const std::string vertices = "element vertex 3\n" + kXyz;
  const std::string points = "0 0 0\n1 0 0\n0 1 0\n";
  for (const std::string& bytes : {
           binary_ply(std::endian::little),
           binary_ply(std::endian::big),
           text_ply(vertices + kFace, points + "3 0 1 2"),
           text_ply(fmt::format("{}element edge 1\nproperty list int short ends\n{}", kFace, vertices),
                    "3 0 1 2\n2 0 1\n" + points),
           text_ply(vertices + "element tristrips 1\nproperty list int int vertex_indices\n", points + "5 0 1 2 -1 0"),
           std::string{
               "PLY\r\nformat ascii 1.0\r\ncomment end_header\r\nobj_info a\r\n\r\nelement vertex 3\r\n"
               "property float64 Z\r\nproperty int16 X\r\nproperty float32 Y\r\nelement face 1\r\n"
               "property list uint8 uint32 vertex_index\r\nend_header\r\n0 0 0\r\n0 1 0\r\n0 0 1\r\n3 0 1 2 \r\n"},
       }) {
    const Mesh mesh = mesh_of("a.ply", bytes);
    EXPECT_EQ(corners_of(mesh), kTriangle) << bytes;
    EXPECT_EQ(mesh.normals, std::vector(3, Float3{0, 0, 1}));
  }
}

TEST_F(Ply, ColoursAreSrgbOnAnyScale) {
  const auto red_of = [&](const std::string& type, const std::string& value) {
    const auto colors = fmt::format("property {0} diffuse_red\nproperty {0} g\nproperty {0} blue\n", type);
    return mesh_of("a.ply", text_ply("element vertex 1\n" + kXyz + colors, "0 0 0 " + value + " 0 0")).colors.at(0)[0];
  };
  EXPECT_NEAR(red_of("uchar", "102"), 0.1329, 1e-4);
  EXPECT_NEAR(red_of("ushort", "26214"), 0.1329, 1e-4);
  EXPECT_NEAR(red_of("float", "0.4"), 0.1329, 1e-4);
  EXPECT_NEAR(red_of("float", "102"), 0.1329, 1e-4);
  EXPECT_NEAR(red_of("uchar", "1"), 0.0003, 1e-4);
}

TEST_F(Ply, FacesBringTexturesAndColours) {
  paint("skin.png", {1, 0, 0, 1});
  const std::string header = "element vertex 3\n" + kXyz + kFace;
  const std::string rows = "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 ";
  const Mesh textured =
      mesh_of("a.ply", text_ply("comment TextureFile skin.png\n" + header + "property list uchar float texcoord\n",
                                rows + "6 0 0 1 0 0 1"));
  EXPECT_EQ(textured.uvs[0], (std::vector<Float2>{{0, 1}, {1, 1}, {0, 0}}));
  EXPECT_TRUE(model->materials.at(0).color.texture);
  const Mesh painted = mesh_of(
      "a.ply", text_ply(header + "property uchar red\nproperty uchar green\nproperty uchar blue\n", rows + "0 255 0"));
  EXPECT_EQ(painted.colors, std::vector(3, Float4{0, 1, 0, 1}));
}

TEST_F(Ply, PointsJustCoverTheirGrid) {
  std::string rows = "nan nan nan\n";
  for (int i = 0; i < 2 * 2500; ++i) rows += fmt::format("{} {} 0\n", i / 2 % 50 * 3, i / 100 * 3);  // each twice
  const Mesh cloud = mesh_of("a.ply", text_ply("element vertex 5001\n" + kXyz + "element face 0\n", rows));
  EXPECT_EQ(cloud.topology, Topology::kPoints);
  EXPECT_EQ(cloud.indices.size(), 5000);
  EXPECT_GT(cloud.radius, 3 / std::numbers::sqrt2);
  EXPECT_LT(cloud.radius, 3);
}

TEST_F(Ply, BadFilesSayWhatIsWrong) {
  const std::string whole = binary_ply(std::endian::little);
  for (const std::size_t length : {whole.size() - 1, whole.size() - 30}) {
    EXPECT_TRUE(refuses("a.ply", whole.substr(0, length), fmt::format("{} bytes, and has {}", whole.size(), length)));
  }
  for (std::size_t length = 0; length < whole.size(); ++length)
    EXPECT_TRUE(refuses("a.ply", whole.substr(0, length), "a.ply"));
  EXPECT_TRUE(refuses("a.ply", text_ply("element vertex 4000000000\n" + kXyz, "0 0 0"), "cut off"));
  EXPECT_TRUE(refuses("a.ply", text_ply("element vertex 1\n" + kXyz + kFace, "0 0 0\n3 0 0 1"), "uses vertex 1"));
  EXPECT_TRUE(
      refuses("a.ply", text_ply("element vertex 1\nproperty real x\n", "0"), "a.ply:4:10: error: PLY has no type"));
}

TEST_F(Ply, CountsAndPropertiesThatLieAreNoticed) {
  const std::string rows = "0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 1 2\n";
  EXPECT_TRUE(refuses("a.ply", text_ply("element vertex 3\n" + kXyz + kFace, rows), "a.ply:13:3: error: this line"));
  EXPECT_TRUE(refuses("a.ply", text_ply("element vertex 5\n" + kXyz + kFace, rows), "the header's 'vertex'"));
  mesh_of("a.ply", text_ply("element vertex 4\n" + kXyz + kFace, rows + "3 0 1 3\n"));
  EXPECT_TRUE(warned_of("8 bytes follow"));
  mesh_of("a.ply", binary_ply(std::endian::little) + std::string("\r\n\0\0", 4));
  EXPECT_EQ(warnings, "");
}

TEST_F(Ply, SplatsBecomePointsOfTheirColour) {
  const std::string harmonics = "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n";
  const Float4 color = mesh_of("a.ply", text_ply("element vertex 1\n" + kXyz + harmonics, "0 0 0 0 9 -9")).colors.at(0);
  EXPECT_NEAR(color[0], 0.214, 1e-3);
  EXPECT_EQ(color[1], 1);
  EXPECT_EQ(color[2], 0);
  EXPECT_TRUE(warned_of("splats"));
}

TEST_F(Stl, FacetsPastTheCountAreNoticed) {
  mesh_of("a.stl", binary_stl(1) + binary_stl(1).substr(84));
  EXPECT_TRUE(warned_of("50 bytes follow"));
}

TEST_F(Stl, FacetsShareTheirVertices) {
  std::string text = "solid strip";  // all on one line
  for (int i = 0; i < 100; ++i) {
    text += fmt::format(" facet normal 0 0 1 outer loop vertex {} 0 0 vertex {} 0 0 vertex -0 1 0 endloop endfacet", i,
                        i + 1);
  }
  const Mesh mesh = mesh_of("a.stl", text + " endsolid");
  EXPECT_EQ(mesh.indices.size(), 300);
  EXPECT_EQ(mesh.positions.size(), 102);
}

TEST_F(Stl, TextAndBinaryAreToldApart) {
  const std::string facet =
      "facet normal 0 0 -1.#IND\n outer loop\n vertex 0 0 0\n vertex 1.0e+000 0 0\n VERTEX 0 1 0\n endloop\nendfacet\n";
  for (const std::string& bytes :
       {binary_stl(1), binary_stl(0), binary_stl(1) + "padding", "solid a vertex\n" + facet + "endsolid a",
        facet + "endsolid", " SOLID\r\nendsolid\r\nsolid\r\n" + facet + "ENDSOLID"}) {
    const Mesh mesh = mesh_of("a.STL", bytes);
    EXPECT_EQ(corners_of(mesh), kTriangle);
    EXPECT_TRUE(mesh.normals.empty());
    EXPECT_EQ(model->up, UpAxis::kZ);
    EXPECT_EQ(warnings, "");
  }
  EXPECT_TRUE(refuses("a.stl", binary_stl(2), "at least 184 bytes, and has 134"));
  EXPECT_TRUE(refuses("a.stl", "solid\n" + facet.substr(0, facet.find("VERTEX")), "cut off"));
}

TEST_F(Models, OffIsReadInItsDialects) {
  const std::string points = "0 0 0\n1 0 0\n0 1 0\n";
  for (const char* header : {"OFF\n# note\n\n3 1 0\n", "OFF3 1 0\r\n", "3 1\n"}) {
    EXPECT_EQ(corners_of(mesh_of("a.off", header + points + "3 0 1 2")), kTriangle);
  }
  EXPECT_EQ(mesh_of("a.off", "OFF 3 1 0\n" + points + "3 0 1 2 255 0 0").colors.at(2), (Float4{1, 0, 0, 1}));
  EXPECT_EQ(mesh_of("a.off", "CNOFF 1 0 0\n0 0 0 0 0 1 0 1 0 1").colors.at(0), (Float4{0, 1, 0, 1}));
  EXPECT_TRUE(refuses("a.off", "OFF\n3 1 0\n" + points + "3 0 1 7", "a.off:6:7: error: a face uses vertex 7"));
  EXPECT_TRUE(refuses("a.off", "OFF\n3 2 0\n" + points + "3 0 1 2\n", "cut off"));
}

TEST_F(Models, ColladaKeepsHierarchyAndMaterials) {
  const Mesh mesh = mesh_of("a.dae", R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
  <diffuse><color>1 0.5 0 1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="orange"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
    <accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
    <param name="Z" type="float"/></accessor></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node name="arm" id="arm"><translate>1 2 3</translate>
  <instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="s" target="#m"/>
  </technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>)");
  EXPECT_EQ(corners_of(mesh), kTriangle);
  const Node& arm = model->nodes.at(*model->nodes.back().parent);
  EXPECT_EQ(arm.name, "arm");
  EXPECT_EQ(arm.matrix, (Matrix{{{1, 0, 0, 1}, {0, 1, 0, 2}, {0, 0, 1, 3}}}));
  EXPECT_EQ(model->materials.at(0).color.factor, (Color{1, 0.5f, 0}));
}

TEST_F(Models, UnreadableFilesSayWhy) {
  EXPECT_TRUE(refuses("a.blend", "BLENDER", ".gltf, .glb, .obj, .ply, .stl, .fbx, .dae, .3mf and .off"));
  for (const char* name : {"a.obj", "a.ply", "a.stl", "a.fbx", "a.dae", "a.3mf", "a.off"}) {
    EXPECT_TRUE(refuses(name, "", "empty"));
    EXPECT_TRUE(refuses(name, "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"));
    EXPECT_TRUE(refuses(name, "<html>Not found</html>", name));
  }
}

TEST_F(Models, PublicMeshesHaveTheirTriangles) {
  const auto data = test::test_data();
  if (!data) GTEST_SKIP() << "SFUMATO_TEST_DATA is not set";
  const std::map<std::string, std::size_t> counts{{"concave/concave_polygon.obj", 64},
                                                  {"ply/cube_uv.ply", 12},
                                                  {"ply/test_pos_color.ply", 224},
                                                  {"spider/spider.obj", 1368},
                                                  {"spot/spot_quadrangulated.obj", 5856},
                                                  {"stanford-bunny/bun_zipper.ply", 69451},
                                                  {"stanford-bunny/bunny_binary.ply", 69451},
                                                  {"stl/3DSMaxExport.STL", 2000},
                                                  {"stl/Spider_ascii.stl", 1368},
                                                  {"stl/Spider_binary.stl", 1368}};
  for (const auto& [name, count] : counts) {
    std::size_t indices = 0;
    for (const Part& part : read(*data / "meshes" / name).nodes.at(0).parts) indices += part.mesh->indices.size();
    EXPECT_EQ(indices, 3 * count) << name;
    EXPECT_EQ(warnings, "");
  }
}

}  // namespace
}  // namespace sfumato
