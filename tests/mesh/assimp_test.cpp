// FBX and COLLADA, and the process that they are read in.
#include <fcntl.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <chrono>

#include "io/assimp/subprocess.hpp"
#include "io/descriptor.hpp"
#include "mesh/mesh_fixture.hpp"

namespace sfumato::test {
namespace {

constexpr ResourceLimits kLimits{.bytes = 100e6, .seconds = 10};

std::optional<std::string> run(const char* task, std::string_view input = "", const ResourceLimits& most = kLimits) {
  return run_sandboxed(find_program("sandboxed", {}), task, input, most);
}

TEST(Sandbox, GivesTheResultOfWorkThatEndsWell) {
  const std::string input(3'000'000, 'a');
  EXPECT_EQ(run("echo", input), input);
}

TEST(Sandbox, OutlivesWorkThatDoesNot) {
  EXPECT_FALSE(run("abort"));
  EXPECT_FALSE(run("allocate"));
  EXPECT_FALSE(run("spin", "", {.bytes = kLimits.bytes, .seconds = 1}));
}

TEST(Sandbox, CanOpenNoFile) {
  const std::filesystem::path file = find_program("sandboxed", {});
  EXPECT_TRUE(Descriptor{open(file.c_str(), O_RDONLY)}.is_open());
  EXPECT_EQ(run("open", file.native()), "no");
}

TEST(Sandbox, AStopEndsAChildThatWouldNeverAnswer) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{200};
  const auto carry_on = [&] { return std::chrono::steady_clock::now() < deadline; };
  EXPECT_THROW(run_stoppable({carry_on}, [] { run("wait"); }), Interrupted);
}

TEST(Sandbox, AProgramThatIsMissingOrCannotRunIsNamed) {
  EXPECT_TRUE(fails_with("sfumato-absent, which is missing", [] { find_program("sfumato-absent", "a.fbx"); }));
  Scratch scratch;
  const std::filesystem::path text = scratch.write("importer", "not a program");
  EXPECT_TRUE(fails_with("cannot start this importer", [&] { run_sandboxed(text, "", "", kLimits); }));
}

class Assimp : public MeshFixture {
 protected:
  static std::string triangle_as(const char* format) {
    constexpr std::string_view kObj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    ::Assimp::Importer importer;
    ::Assimp::Exporter exporter;
    const aiExportDataBlob* blob =
        exporter.ExportToBlob(importer.ReadFileFromMemory(kObj.data(), kObj.size(), 0, "obj"), format);
    return {static_cast<const char*>(blob->data), blob->size};
  }
};

TEST_F(Assimp, FbxIsReadAndACutOneGivesItsSizes) {
  EXPECT_EQ(corners_of(mesh_of("a.fbx", triangle_as("fbxa"))), (std::vector<Float3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  const std::string fbx = triangle_as("fbx");
  keep_as_seed(fbx, ".fbx");
  EXPECT_TRUE(refuses("a.fbx", fbx.substr(0, 3001), "3001"));
  EXPECT_TRUE(refuses("a.obj", fbx, "rename it to .fbx"));
}

TEST_F(Assimp, ANodeThatContainsItselfIsAnError) {
  EXPECT_TRUE(refuses("a.dae", R"(<COLLADA version="1.4.1"><library_nodes>
    <node id="a"><instance_node url="#a"/></node></library_nodes>
    <library_visual_scenes><visual_scene id="s"><node><instance_node url="#a"/></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                      "cannot read this model"));
}

}  // namespace
}  // namespace sfumato::test
