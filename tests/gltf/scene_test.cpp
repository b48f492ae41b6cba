#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "gltf/gltf_fixture.hpp"
#include "io/file.hpp"
#include "io/gltf/steps.hpp"
#include "scene/animation/rotation.hpp"

namespace sfumato::test {
namespace {

using GltfScene = Gltf;

const std::string kOneMesh = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])";
const Float3 kSecondCorner{1, 0, 0};

std::string glb(std::string json, const std::string& binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](std::size_t value) { return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)}); };
  return "glTF" + word(2) + word(28 + json.size() + binary.size()) + word(json.size()) + "JSON" + json +
         word(binary.size()) + std::string{"BIN\0", 4} + binary;
}

TEST_F(GltfScene, TheBufferMayBeAChunkADataUriOrAFileWithAnyName) {
  const auto corner = [&](const std::string& bytes) { return only_mesh(read_file(bytes)).positions.at(1); };
  const auto with_uri = [&](const std::string& uri) { return json(with_primitive(), uri); };
  scratch.write("模型 ы/50%.bin", binary);
  scratch.write("a%20b.bin", binary);
  EXPECT_EQ(corner(glb(with_uri(""), binary)), kSecondCorner);
  EXPECT_EQ(corner(with_uri("data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA")),
            kSecondCorner);
  EXPECT_EQ(corner(with_uri("模型%20%D1%8b/50%25.bin")), kSecondCorner);
  EXPECT_EQ(corner(with_uri(R"(.\\模型 ы\\50%.bin)")), kSecondCorner);
  EXPECT_EQ(corner("\xEF\xBB\xBF" + with_uri("a%20b.bin")), kSecondCorner);
}

TEST_F(GltfScene, FilesThatAreCutOffOrNotThereAreRefused) {
  const auto refuses_file = [&](const std::string& bytes, std::string_view words) {
    return fails_with(words, [&] { read_file(bytes); });
  };
  const std::string whole = glb(json(with_primitive(), ""), binary);
  EXPECT_TRUE(refuses_file(whole.substr(0, 101), std::to_string(whole.size())));
  EXPECT_TRUE(refuses_file(whole.substr(0, 101), "101"));
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_TRUE(refuses_file(whole.substr(0, size), "model.gltf"));

  scratch.write("half.bin", std::string(18, 'x'));
  EXPECT_TRUE(refuses_file(json(with_primitive(), "half.bin"), "half.bin' should have 36 bytes, and has 18"));
  EXPECT_TRUE(refuses_file(json(with_primitive(), "lost.bin"), "lost.bin"));
  EXPECT_TRUE(refuses_file(json(with_primitive(), "http://example.invalid/a.bin"), "may not fetch"));
  EXPECT_TRUE(refuses_file(json(with_primitive(), "data:;base64,AA*A"), "not valid base64"));
  EXPECT_TRUE(refuses_file(R"({"asset": {"version": "1.0"}})", "asset.version is 1.0"));
  EXPECT_TRUE(refuses_file("{}", "asset is missing"));
}

TEST_F(GltfScene, AnUnknownExtensionIsAnErrorOnlyIfRequired) {
  const std::string used = with_primitive() + R"(, "extensionsUsed": ["KHR_materials_ior", "KHR_texture_basisu"])";
  EXPECT_TRUE(refuses(used + R"(, "extensionsRequired": ["KHR_texture_basisu"])", "is KHR_texture_basisu"));
  EXPECT_EQ(read(used).nodes.size(), 1);
  EXPECT_TRUE(warned_once_of("KHR_texture_basisu"));
}

TEST_F(GltfScene, OnlyTheDefaultSceneIsReadWithParentsFirstAndMeshesShared) {
  const Model model = read(kOneMesh + R"(, "scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [2]}], "nodes": [
    {"name": "elsewhere", "mesh": 0}, {"name": "child", "mesh": 0, "translation": [1, 2, 3], "rotation": [0, 0, 2, 0]},
    {"name": "parent", "mesh": 0, "children": [1], "matrix": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1]}])");
  ASSERT_EQ(model.nodes.size(), 2);
  EXPECT_EQ(model.nodes[0].name, "parent");
  EXPECT_EQ(model.nodes[0].matrix, (Matrix{{{0, -1, 0, 7}, {1, 0, 0, 8}, {0, 0, 1, 9}}}));
  EXPECT_EQ(model.nodes[1].parent, 0);
  EXPECT_EQ(model.nodes[1].transform.translation, (Double3{1, 2, 3}));
  EXPECT_EQ(model.nodes[1].transform.rotation, (Double4{0, 0, 1, 0}));
  EXPECT_EQ(model.nodes[0].parts.at(0).mesh, model.nodes[1].parts.at(0).mesh);
}

TEST_F(GltfScene, NodesMustFormTrees) {
  EXPECT_TRUE(refuses(R"("nodes": [{"children": [1]}, {"children": [0]}])", "is its own ancestor"));
  EXPECT_TRUE(refuses(R"("nodes": [{"children": [0]}])", "nodes[0] is its own ancestor"));
  EXPECT_TRUE(refuses(R"("nodes": [{"children": [2]}, {"children": [2]}, {}])", "already a child of nodes[0]"));
  EXPECT_TRUE(refuses(R"("nodes": [{"scale": [1, 1]}])", "nodes[0].scale has 2 entries, and must have 3"));
}

TEST_F(GltfScene, CamerasAndLights) {
  const Model model = read(R"("nodes": [{"camera": 0}, {"camera": 1},
      {"extensions": {"KHR_lights_punctual": {"light": 0}}}, {"extensions": {"KHR_lights_punctual": {"light": 1}}}],
    "cameras": [{"name": "wide", "type": "perspective", "perspective": {"yfov": 1.5707963268}},
                {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "color": [1, 0.5, 0]},
      {"type": "spot", "intensity": 10870, "spot": {"innerConeAngle": 0.5235987756}}]}})");
  EXPECT_EQ(model.nodes.at(0).name, "wide");
  EXPECT_NEAR(model.nodes[0].camera.value().height, 90, 1e-6);
  EXPECT_FALSE(model.nodes[0].camera.value().aspect);
  const FieldOfView flat = model.nodes.at(1).camera.value();
  EXPECT_TRUE(flat.projection == Projection::kOrthographic && flat.height == 4 && flat.aspect == 1.5);
  const Lamp sun = model.nodes.at(2).lamp.value();
  EXPECT_TRUE(sun.type == LightType::kSun && sun.strength == 1 && sun.color[1] == 0.5f);
  const Lamp spot = model.nodes.at(3).lamp.value();
  EXPECT_TRUE(spot.type == LightType::kSpot && spot.strength == 10870);
  EXPECT_EQ(spot.cone, (Float2{30, 45}));
}

TEST_F(GltfScene, Instances) {
  add<float>("VEC4", 2, {0, 0, 0, 1, 0, 0, 0, 1});
  const std::string start =
      kOneMesh +
      R"(, "nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0)";
  const std::vector<Trs> instances = read(start + "}}}}]").nodes.at(0).instances;
  ASSERT_EQ(instances.size(), 3);
  EXPECT_EQ(instances[2].translation, (Double3{0, 1, 0}));
  EXPECT_EQ(instances[2].scale, (Double3{1, 1, 1}));
  EXPECT_TRUE(refuses(start + R"(, "ROTATION": 1}}}}])", "ROTATION has 2 elements, for 3 instances"));
}

TEST_F(GltfScene, SkinsReachJointsOutsideTheSceneAndWeightsAddUpToOne) {
  add<std::uint8_t>("VEC4", 3, {0, 1, 99, 99, 0, 0, 0, 0, 1, 1, 1, 1});
  add<float>("VEC4", 3, {1, 3, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0});
  add<float>("VEC4", 3, {4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  std::vector<float> matrices(32);
  matrices[16 + 13] = 5;
  add("MAT4", 2, matrices);
  const std::string start = R"("scenes": [{"nodes": [0]}], "meshes": [{"primitives": [{"attributes":
      {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 1, "WEIGHTS_1": 3}}]}],
    "nodes": [{"mesh": 0, "skin": 0}, {"name": "knee"}, {"name": "hip", "mesh": 0, "children": [1]}, {}],
    "skins": [{"inverseBindMatrices": 4, "joints": )";

  const Model model = read(start + "[0, 1]}]");
  const Skin& skin = model.skins.at(model.nodes.at(0).skin.value());
  const Node& knee = model.nodes.at(skin.joints.at(1));
  EXPECT_EQ(model.nodes.size(), 3);
  EXPECT_EQ(knee.name, "knee");
  EXPECT_TRUE(model.nodes.at(knee.parent.value()).parts.empty());
  EXPECT_EQ(skin.inverse_bind_matrices.at(1)[1][3], 5);

  const auto sets = only_mesh(model).joint_sets;
  EXPECT_EQ(sets.at(0).at(0).weights, (Float4{0.125f, 0.375f, 0, 0}));
  EXPECT_EQ(sets.at(0).at(0).joints, (std::array<std::uint16_t, 4>{0, 1, 0, 0}));
  EXPECT_EQ(sets.at(1).at(0).weights, (Float4{0.5f, 0, 0, 0}));
  EXPECT_EQ(sets.at(0).at(2).weights, (Float4{1, 0, 0, 0}));
  EXPECT_TRUE(refuses(start + "[1]}]", "nodes[0].skin has 1 joints, but the node's mesh uses joint 1"));
  EXPECT_TRUE(refuses(start + "[0, 1, 2]}]", "has 2 matrices, for 3 joints"));
}

TEST_F(GltfScene, KeysAreKeptAsTheyAre) {
  const std::vector<float> spline{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  add<float>("SCALAR", 2, {0.1f, 0.7f});
  add("SCALAR", 12, spline);
  add<std::int16_t>("VEC4", 2, {0, 0, 0, 32767, 0, -32767, 0, 0}, R"(, "normalized": true)");
  add<float>("SCALAR", 2, {1, 0});
  const auto with_spline = [](const std::string& sampler) {
    return R"("meshes": [{"weights": [1, 0.5], "primitives": [{"attributes": {"POSITION": 0}, "targets": [{}, {}]}]}],
      "nodes": [{"mesh": 0, "matrix": [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0, 7, 8, 9, 1]}, {}], "scenes": [{"nodes": [0]}],
      "animations": [{"name": "wave", "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}},
          {"sampler": 0, "target": {"node": 1, "path": "rotation"}}, {"sampler": 0, "target": {"path": "pointer"}},
          {"sampler": 1, "target": {"node": 0, "path": "weights"}}],
        "samplers": [{"input": 1, "output": 3, "interpolation": "STEP"}, {"output": 2, )" +
           sampler + "}]}]";
  };
  const Model model = read(with_spline(R"("input": 1, "interpolation": "CUBICSPLINE")"));
  const Clip& clip = model.clips.at(0);
  EXPECT_EQ(clip.name, "wave");
  ASSERT_EQ(clip.channels.size(), 2);
  EXPECT_EQ(clip.channels[0].interpolation, Interpolation::kStep);
  EXPECT_EQ(clip.channels[0].values, (std::vector<float>{0, 0, 0, 1, 0, -1, 0, 0}));
  EXPECT_EQ(clip.channels[1].property, Animated::kMorphWeights);
  EXPECT_EQ(clip.channels[1].interpolation, Interpolation::kCubic);
  EXPECT_EQ(clip.channels[1].times, (std::vector{0.1f, 0.7f}));
  EXPECT_EQ(clip.channels[1].values, spline);
  EXPECT_EQ(model.nodes[0].morph_weights, (std::vector{1.f, 0.5f}));
  EXPECT_FALSE(model.nodes[0].matrix);
  EXPECT_EQ(model.nodes[0].transform.scale, (Double3{2, 3, 4}));

  EXPECT_TRUE(
      refuses(with_spline(R"("input": 1)"), "animations[0].samplers[1].output has 12 numbers, and 2 keys need 4"));
  EXPECT_TRUE(refuses(with_spline(R"("input": 4)"), "has times that go backward"));
}

TEST(GltfMatrix, DecomposingKeepsTheMapAlsoUnderMirrors) {
  EXPECT_TRUE(rc::check([] {
    const auto any = [] { return double(*rc::gen::resize(100, rc::gen::inRange(-3, 4))); };
    const Affine<double> map =
        to_affine(Trs{{any(), any(), any()}, {any(), any(), any(), any()}, {any() + 0.5, any() + 0.5, any() + 0.5}});
    const auto& [x, y, z, origin] = map;
    const Affine<double> back = to_affine(
        gltf::decomposed({{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}}));
    RC_ASSERT(length(back.x - x) + length(back.y - y) + length(back.z - z) + length(back.origin - origin) < 1e-12);
  }));
}

std::size_t count_triangles(const Model& model) {
  std::size_t count = 0;
  for (const Node& node : model.nodes) {
    for (const Part& part : node.parts) {
      if (part.mesh->topology != Topology::kTriangles) continue;
      count += part.mesh->indices.size() / 3 * std::max<std::size_t>(node.instances.size(), 1);
    }
  }
  return count;
}

TEST(GltfSamples, AllLoadWithoutWarningsAndWithTheirPublishedTriangleCounts) {
  if (!test_data()) GTEST_SKIP() << "SFUMATO_TEST_DATA is not set";
  const std::map<std::string, std::size_t> published{
      {"AnimatedMorphCube", 12},    {"CesiumMilkTruck", 3'624},  {"Fox", 576},
      {"MeshPrimitiveModes", 16},   {"MorphPrimitivesTest", 32}, {"MetalRoughSpheresNoTextures", 1'040'409},
      {"MultipleScenes", 2},        {"RiggedFigure", 256},       {"SimpleInstancing", 1'500},
      {"SimpleSparseAccessor", 12}, {"ToyCar", 108'936},         {"staircase", 262'663}};
  std::size_t compared = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(*test_data() / "gltf")) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".gltf" && file.extension() != ".glb") continue;
    const Model model = read_gltf(read_file(file), ModelFiles{file},
                                  [](const Diagnostic& warning) { ADD_FAILURE() << to_string(warning, "warning"); });
    if (const auto count = published.find(file.stem().string()); count != published.end()) {
      EXPECT_EQ(count_triangles(model), count->second) << file;
      ++compared;
    }
  }
  EXPECT_GE(compared, published.size());
}

}  // namespace
}  // namespace sfumato::test
