// JSON that is broken, and small files that ask for much.
#include "gltf/gltf_fixture.hpp"

namespace sfumato::test {
namespace {

using GltfFaults = Gltf;

TEST_F(GltfFaults, BrokenJsonIsShownAtItsLine) {
  const auto refuses_text = [&](const std::string& text, std::string_view words) {
    return fails_with(words, [&] { read_file(text); });
  };
  EXPECT_TRUE(refuses_text("{\n\"asset\": {},\n\"a\": [1, NaN]}", "model.gltf:3:10"));
  EXPECT_TRUE(refuses_text(R"({"uri": "C:\maps\a.png"})", "backslash"));
  EXPECT_TRUE(refuses_text("{\n\"a\": 1e999}", "model.gltf:2:"));
  EXPECT_TRUE(refuses_text(R"({"asset": {"version": )", "cut off"));
  EXPECT_TRUE(refuses_text(std::string(100'000, '['), "nested too deeply"));
  EXPECT_TRUE(refuses_text(R"({"meshes": {"box": {}}})", "glTF 1.0"));
}

TEST_F(GltfFaults, NamesInAnotherEncodingStillLeadToTheirFiles) {
  scratch.write("caf\xe9.bin", binary);
  EXPECT_EQ(only_mesh(read_file(json(with_primitive(), "caf\xe9.bin"))).positions.size(), 3);
  EXPECT_TRUE(warned_once_of("not UTF-8"));
}

TEST_F(GltfFaults, AnArrayOfZerosIsCountedBeforeItIsMade) {
  add_accessor(R"("type": "VEC3", "componentType": 5126, "count": 300000000)");
  add_accessor(R"("type": "VEC3", "componentType": 5126, "count": 3000000000)");
  EXPECT_TRUE(refuses(with_primitive(R"("attributes": {"POSITION": 1})"), "would unpack to"));
  EXPECT_TRUE(refuses(with_primitive(R"("attributes": {"POSITION": 2})"), "triangles"));
  EXPECT_TRUE(refuses(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0,
    "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}])",
                      "instances"));
}

TEST_F(GltfFaults, ABufferOutsideTheModelsFoldersIsRefused) {
  scratch.write("secret.bin", binary);
  EXPECT_TRUE(fails_with("--allow", [&] { read_file(json(with_primitive(), "../secret.bin"), "upload/model.gltf"); }));
}

}  // namespace
}  // namespace sfumato::test
