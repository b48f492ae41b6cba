// FBX and COLLADA, and the process that they are read in.
#include <fcntl.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <csignal>

#include "io/mesh/isolated.hpp"
#include "mesh/mesh_fixture.hpp"

namespace sfumato::test {
namespace {

constexpr Ration kRation{.bytes = 100e6, .seconds = 10};

TEST(Isolated, GivesTheResultOfWorkThatEndsWell) {
  EXPECT_EQ(run_isolated([] { return std::string(300'000, 'a'); }, kRation), std::string(300'000, 'a'));
}

TEST(Isolated, OutlivesWorkThatDoesNot) {
  EXPECT_FALSE(run_isolated([]() -> std::string { std::abort(); }, kRation));
  EXPECT_FALSE(run_isolated([] { return std::string(400'000'000, 'a').substr(9, 1); }, kRation));
  const auto endless = [] {
    for (volatile bool goes_on = true; goes_on;) continue;
    return std::string{};
  };
  EXPECT_FALSE(run_isolated(endless, {.bytes = kRation.bytes, .seconds = 1}));
}

TEST(Isolated, CanOpenNoFile) {
  const std::filesystem::path file = Scratch{} / "..";
  const auto try_to_open = [&] {
    return std::string{open(file.lexically_normal().c_str(), O_RDONLY) < 0 ? "no" : "yes"};
  };
  EXPECT_EQ(try_to_open(), "yes");
  EXPECT_EQ(run_isolated(try_to_open, kRation), "no");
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
