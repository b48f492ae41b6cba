#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <rapidcheck.h>

#include <cmath>
#include <limits>
#include <set>

#include "gltf/gltf_fixture.hpp"

namespace sfumato::test {
namespace {

using GltfGeometry = Gltf;
using Indices = std::vector<std::uint32_t>;
using Float3s = std::vector<Float3>;

const Float3s kTriangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr const char* kNormalized = R"(, "normalized": true)";

TEST_F(GltfGeometry, ABareTriangleIsFlat) {
  const Mesh mesh = only_mesh(read(with_primitive()));
  EXPECT_EQ(mesh.positions, kTriangle);
  EXPECT_EQ(mesh.indices, (Indices{0, 1, 2}));
  EXPECT_TRUE(mesh.normals.empty());
  EXPECT_TRUE(warnings.empty());
}

TEST_F(GltfGeometry, EveryModeIsUnrolled) {
  add<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
  const auto expect = [&](int mode, Topology topology, const Indices& indices) {
    const Mesh mesh = read_mesh(R"("attributes": {"POSITION": 1}, "mode": )" + std::to_string(mode));
    EXPECT_EQ(mesh.topology, topology) << mode;
    EXPECT_EQ(mesh.indices, indices) << mode;
  };
  expect(0, Topology::kPoints, {0, 1, 2, 3});
  expect(1, Topology::kLines, {0, 1, 2, 3});
  expect(2, Topology::kLines, {0, 1, 1, 2, 2, 3, 3, 0});
  expect(3, Topology::kLines, {0, 1, 1, 2, 2, 3});
  expect(5, Topology::kTriangles, {0, 1, 2, 1, 3, 2});
  expect(6, Topology::kTriangles, {1, 2, 0, 2, 3, 0});
  EXPECT_TRUE(warnings.empty());
  expect(4, Topology::kTriangles, {0, 1, 2});
  EXPECT_TRUE(warned_once_of("meshes[0].primitives[0] ends in a part"));
}

TEST_F(GltfGeometry, LinesAreSizedByTheWholeModelWhateverTheirOwnScale) {
  const Model model = read(R"("nodes": [{"mesh": 0, "scale": [10, 10, 10]}, {"mesh": 1, "translation": [29, 39, 0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 3}]},
               {"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}])");
  EXPECT_FLOAT_EQ(10 * model.nodes[0].parts.at(0).mesh->radius, 0.002f * 50);  // the model is 30 by 40
  EXPECT_FLOAT_EQ(model.nodes[1].parts.at(0).mesh->radius, 0.005f * 50);
}

TEST_F(GltfGeometry, InterleavedAndQuantizedAttributes) {
  add_view(bytes_of<std::int16_t>({1, 2, 3, 0, 32767, -32768, 4, 5, 6, 0, 0, -32767, 7, 8, -9, 0, 0, 0}),
           R"(, "byteStride": 12)");
  add_accessor(R"("bufferView": 1, "componentType": 5122, "type": "VEC3", "count": 3)");
  add_accessor(R"("bufferView": 1, "byteOffset": 8, "componentType": 5122, "type": "VEC2", "count": 3,
                  "normalized": true)");
  add<std::int8_t>("VEC3", 3, {0, 0, 127, 0, -128, 0, 30, 40, 0}, kNormalized);
  const Mesh mesh = read_mesh(R"("attributes": {"POSITION": 1, "TEXCOORD_1": 2, "NORMAL": 3})");
  EXPECT_EQ(mesh.positions, (Float3s{{1, 2, 3}, {4, 5, 6}, {7, 8, -9}}));
  EXPECT_EQ(mesh.uvs[1], (std::vector<Float2>{{1, -1}, {0, -1}, {0, 0}}));
  EXPECT_TRUE(mesh.uvs[0].empty());
  EXPECT_EQ(mesh.normals.at(1), (Float3{0, -1, 0}));
  EXPECT_FLOAT_EQ(mesh.normals.at(2)[0], 0.6f);
}

TEST_F(GltfGeometry, SparseValuesReplaceStoredOnesOrZeros) {
  add_view(bytes_of<std::uint8_t>({2}));
  add_view(bytes_of<float>({7, 8, 9}));
  const std::string sparse = R"("componentType": 5126, "type": "VEC3",
    "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}})";
  add_accessor(sparse + R"(, "count": 3, "bufferView": 0)");
  add_accessor(sparse + R"(, "count": 3)");
  add_accessor(sparse + R"(, "count": 2)");
  const Mesh mesh = read_mesh(R"("attributes": {"POSITION": 1}, "targets": [{"POSITION": 2, "NORMAL": 2}])");
  EXPECT_EQ(mesh.positions, (Float3s{{0, 0, 0}, {1, 0, 0}, {7, 8, 9}}));
  EXPECT_EQ(mesh.morph_targets.at(0).positions, (Float3s{{0, 0, 0}, {0, 0, 0}, {7, 8, 9}}));
  EXPECT_TRUE(mesh.morph_targets.at(0).normals.empty());
  EXPECT_TRUE(refuses(with_primitive(R"("attributes": {"POSITION": 3})"), "sparse.indices replaces element 2 of 2"));
}

TEST_F(GltfGeometry, VertexAlphaCountsOnlyWhereTheMaterialIsNotOpaque) {
  add<std::uint8_t>("VEC4", 3, {255, 0, 51, 51, 0, 0, 0, 0, 0, 0, 0, 0}, kNormalized);
  const Model model = read(R"("nodes": [{"mesh": 0}], "materials": [{"alphaMode": "BLEND"}], "meshes": [{"primitives": [
    {"attributes": {"POSITION": 0, "COLOR_0": 1}}, {"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 0},
    {"attributes": {"POSITION": 0, "COLOR_0": 0}, "material": 0}]}])");
  const std::vector<Part>& parts = model.nodes[0].parts;
  EXPECT_EQ(parts.at(0).mesh->colors.at(0), (Float4{1, 0, 0.2f, 1}));
  EXPECT_EQ(parts.at(1).mesh->colors.at(0), (Float4{1, 0, 0.2f, 0.2f}));
  EXPECT_EQ(parts.at(2).mesh->colors.at(1), (Float4{1, 0, 0, 1}));
}

TEST_F(GltfGeometry, BrokenNormalsAndTangentsAreMended) {
  add<float>("VEC3", 3, {kNan, kNan, kNan, 0, 0, 0, 2, 0, 0});
  add<float>("VEC4", 3, {0, 2, 0, -1, 1, 0, 0, 1, 1, 0, 0, 1});
  add<float>("VEC4", 3, {0, 0, 0, -1, 1, 0, 0, 1, 1, 0, 0, 1});
  const Mesh mesh = read_mesh(R"("attributes": {"POSITION": 0, "NORMAL": 1, "TANGENT": 2})");
  EXPECT_EQ(mesh.normals, (Float3s{{0, 0, 1}, {0, 0, 1}, {1, 0, 0}}));
  EXPECT_EQ(mesh.tangents.at(0), (Float4{0, 1, 0, -1}));
  EXPECT_TRUE(read_mesh(R"("attributes": {"POSITION": 0, "NORMAL": 1, "TANGENT": 3})").tangents.empty());
}

TEST_F(GltfGeometry, UnusedVerticesGoAndEveryCornerStaysWhereItWas) {
  std::vector<float> coordinates;
  for (int vertex = 0; vertex < 20; ++vertex) coordinates.insert(coordinates.end(), {float(vertex), 0, 0});
  add("VEC3", 20, coordinates);
  int accessor = 1;
  EXPECT_TRUE(rc::check([&] {
    const auto indices = *rc::gen::nonEmpty(rc::gen::container<Indices>(rc::gen::inRange(0U, 20U)));
    add("SCALAR", indices.size(), indices);
    const Mesh mesh =
        read_mesh(R"("attributes": {"POSITION": 1}, "mode": 0, "indices": )" + std::to_string(++accessor));
    Indices corners;
    for (const std::uint32_t index : mesh.indices) corners.push_back(std::uint32_t(mesh.positions.at(index)[0]));
    RC_ASSERT(corners == indices);
    RC_ASSERT(mesh.positions.size() == std::set(indices.begin(), indices.end()).size());
  }));
}

TEST_F(GltfGeometry, Draco) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
  const std::array<std::uint8_t, 3> orange{255, 51, 0};
  builder.SetAttributeValuesForFace(position, draco::FaceIndex{0}, kTriangle.data(), &kTriangle[1], &kTriangle[2]);
  builder.SetPerFaceAttributeValueForFace(color, draco::FaceIndex{0}, &orange);
  draco::EncoderBuffer encoded;
  ASSERT_TRUE(draco::Encoder{}.EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());
  add_view({encoded.data(), encoded.size()});
  add_view({encoded.data(), encoded.size() / 2});
  add_accessor(R"("componentType": 5126, "type": "VEC3", "count": 3)");
  add_accessor(R"("componentType": 5121, "type": "VEC3", "count": 3, "normalized": true)");
  const std::string primitive = R"("attributes": {"POSITION": 1, "COLOR_0": 2},
    "extensions": {"KHR_draco_mesh_compression": {"attributes": {"POSITION": 0, "COLOR_0": 1}, "bufferView": )";

  const Mesh mesh = read_mesh(primitive + "1}}");
  Float3s corners;
  for (const std::uint32_t index : mesh.indices) corners.push_back(mesh.positions.at(index));
  std::ranges::rotate(corners, std::ranges::min_element(corners));
  EXPECT_EQ(corners, kTriangle);
  EXPECT_EQ(mesh.colors, std::vector(3, Float4{1, 0.2f, 0, 1}));
  EXPECT_TRUE(refuses(with_primitive(primitive + "2}}"), "KHR_draco_mesh_compression cannot be decompressed"));
}

TEST_F(GltfGeometry, Meshopt) {
  // The exponential filter reads a signed 8-bit exponent above a 24-bit mantissa: here 1 is 4 * 2^-2.
  const Indices filtered{0, 0, 0, 0xfe000004, 0, 0, 0, 0xfe000004, 0};
  std::vector<unsigned char> encoded(meshopt_encodeVertexBufferBound(3, 12));
  encoded.resize(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), filtered.data(), 3, 12));
  add_view(bytes_of(encoded));
  int count = 0;
  const auto compressed = [&](const std::string& name, std::size_t length, int stride) {
    add_view("", R"(, "extensions": {")" + name + R"(": {"buffer": 0, "byteOffset": 36, "count": 3,
      "mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "byteLength": )" +
                     std::to_string(length) + R"(, "byteStride": )" + std::to_string(stride) + "}}");
    add_accessor(R"("componentType": 5126, "type": "VEC3", "count": 3, "bufferView": )" + std::to_string(++count + 1));
    return with_primitive(R"("attributes": {"POSITION": )" + std::to_string(count) + "}");
  };
  EXPECT_EQ(only_mesh(read(compressed("EXT_meshopt_compression", encoded.size(), 12))).positions, kTriangle);
  EXPECT_EQ(only_mesh(read(compressed("KHR_meshopt_compression", encoded.size(), 12))).positions, kTriangle);
  EXPECT_TRUE(refuses(compressed("EXT_meshopt_compression", 9, 12), "cannot be decompressed"));
  EXPECT_TRUE(refuses(compressed("EXT_meshopt_compression", encoded.size(), 13), "3 elements of 13 bytes"));
}

TEST_F(GltfGeometry, IndicesAndCountsThatLieAreRefusedWithTheirPath) {
  add<std::uint16_t>("SCALAR", 3, {0, 1, 3});
  add<float>("VEC3", 2, {0, 0, 1, 0, 0, 1});
  add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, kNan, 0});
  add_accessor(R"("bufferView": 0, "byteOffset": 4, "componentType": 5126, "type": "VEC3", "count": 3)");
  add_accessor(R"("componentType": 5126, "type": "VEC3", "count": 4000000000)");
  add_view(std::string(36, '\0'), R"(, "byteStride": 8)");
  add_accessor(R"("bufferView": 4, "componentType": 5126, "type": "VEC3", "count": 3)");
  const auto positions = [](const std::string& rest) {
    return with_primitive(R"("attributes": {"POSITION": )" + rest);
  };

  EXPECT_TRUE(refuses(positions(R"(0}, "indices": 1)"), "model.gltf: error: meshes[0].primitives[0] uses vertex 3"));
  EXPECT_TRUE(refuses(positions(R"(0, "NORMAL": 2})"), "has 3 positions, but accessors[2] has 2"));
  EXPECT_TRUE(refuses(positions("1}"), "accessors[1] has elements of 1 numbers"));
  EXPECT_TRUE(refuses(positions("3}"), "accessors[3] holds a number that is NaN"));
  EXPECT_TRUE(refuses(positions("4}"), "accessors[4] needs 40 bytes for its 3 elements, and bufferViews[0] has 36"));
  EXPECT_TRUE(refuses(positions("5}"), "the limit is"));
  EXPECT_TRUE(refuses(positions("6}"), "bufferViews[4].byteStride is 8"));
  EXPECT_TRUE(refuses(positions("7}"), "attributes.POSITION refers to accessors[7], but the list has 7"));
  EXPECT_TRUE(refuses(positions("-1}"), "must be a whole number"));
  EXPECT_TRUE(refuses(positions(R"("0"})"), "attributes.POSITION must be a number"));
  EXPECT_TRUE(refuses(positions(R"(0}, "mode": 7)"), "primitives[0].mode is 7"));
}

}  // namespace
}  // namespace sfumato::test
