#include "support/three_mf.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/file.hpp"
#include "mesh/mesh_fixture.hpp"

namespace sfumato::test {
namespace {

constexpr std::string_view kTriangle = R"(<mesh><vertices>
  <vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x=" 0 " y='1' z="0"/></vertices>
  <triangles><triangle v1="0" v2="1" v3="2" {}/></triangles></mesh>)";

std::string triangle(std::string_view properties = "") { return fmt::format(kTriangle, properties); }

std::string model_of(std::string_view resources, std::string_view build = R"(<item objectid="1"/>)") {
  return fmt::format(R"(<?xml version="1.0"?><model><resources>{}</resources><build>{}</build></model>)", resources,
                     build);
}

using ThreeMf = MeshFixture;

TEST_F(ThreeMf, ObjectsMayLieInOtherFilesAsSlicersSaveThem) {
  const std::string root = model_of(
      R"(<object id="1"><components><component p:path="/3D/Objects/a%20b.model" objectid="7"/></components></object>)",
      R"(<item objectid="1" transform="2 0 0 0 2 0 0 0 2 5 6 7"/><item objectid="1"/>)");
  const std::string part = model_of(R"(<object id="7" name="R&amp;D">)" + triangle() + "</object>", "");
  const Mesh mesh = mesh_of("a.3MF", as_3mf(root, {{"3D/Objects/a b.model", part}}));
  EXPECT_EQ(corners_of(mesh), (std::vector<Float3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  EXPECT_EQ(model->up, UpAxis::kZ);
  EXPECT_EQ(model->nodes[0].matrix, (Matrix{{{2, 0, 0, 5}, {0, 2, 0, 6}, {0, 0, 2, 7}}}));
  EXPECT_EQ(std::ranges::count_if(model->nodes, [](const Node& node) { return !node.parts.empty(); }), 2);
  EXPECT_EQ(model->nodes.back().name, "R&D");
}

TEST_F(ThreeMf, ColoursComeFromMaterialsCornersOrTextures) {
  mesh_of("a.3mf", as_3mf(model_of(R"(<basematerials id="5"><base name="a" displaycolor="#000000"/>
    <base name="b" displaycolor="#FF0000FF"/></basematerials><object id="1" pid="5" pindex="1">)" +
                                   triangle() + "</object>")));
  EXPECT_EQ(model->materials.at(model->nodes.back().parts.at(0).material).color.factor, (Color{1, 0, 0}));

  const Mesh painted = mesh_of("a.3mf", as_3mf(model_of(R"(<m:colorgroup id="5"><m:color color="#00ff00"/>
    <m:color color="#0000ff"/></m:colorgroup><object id="1">)" +
                                                        triangle(R"(pid="5" p1="0" p3="1")") + "</object>")));
  EXPECT_EQ(painted.colors.at(painted.indices[1]), (Float4{0, 1, 0, 1}));
  EXPECT_EQ(painted.colors.at(painted.indices[2]), (Float4{0, 0, 1, 1}));

  paint("t.png", {1, 0, 0, 1});
  const std::string textured = model_of(R"(<m:texture2d id="4" path="/3D/t.png"/><m:texture2dgroup id="5" texid="4">
    <m:tex2coord u="0.25" v="1"/></m:texture2dgroup><object id="1">)" +
                                        triangle(R"(pid="5" p1="0")") + "</object>");
  EXPECT_EQ(mesh_of("a.3mf", as_3mf(textured, {{"3D/t.png", read_file(scratch / "t.png")}})).uvs[0].at(0),
            (Float2{0.25f, 0}));
  EXPECT_TRUE(model->materials.at(0).color.texture);
}

TEST_F(ThreeMf, BadFilesSayWhatIsWrong) {
  const std::string good = model_of(R"(<object id="1">)" + triangle() + "</object>");
  const auto changed = [&](std::string_view from, std::string_view to) {
    return as_3mf(std::string{good}.replace(good.find(from), from.size(), to));
  };
  EXPECT_TRUE(refuses("a.3mf", as_3mf(good).substr(0, 200), "cut off"));
  EXPECT_TRUE(refuses("a.3mf", as_3mf(good.substr(0, 150)), "3dmodel.model:2"));
  EXPECT_TRUE(refuses("a.3mf", changed(R"(v3="2")", R"(v3="3")"), "vertex 3"));
  EXPECT_TRUE(refuses("a.3mf", changed(R"(x="1")", R"(x="1,5")"), "decimal points"));
  EXPECT_TRUE(refuses("a.3mf", changed(R"(objectid="1")", R"(objectid="9")"), "there is no object 9"));
  EXPECT_TRUE(refuses("a.3mf", changed("<mesh>", R"(<component objectid="1"/><mesh>)"), "contains itself"));
  EXPECT_TRUE(refuses("a.3mf", as_3mf(good).replace(100, 1, "?"), "cannot be unpacked"));
  EXPECT_TRUE(refuses("a.stl", as_3mf(good), "a ZIP archive"));
}

TEST_F(ThreeMf, ObjectsThatDoubleEachOtherAreCountedBeforeTheyAreMade) {
  std::string objects = R"(<object id="41">)" + triangle() + "</object>";
  for (int id = 1; id <= 40; ++id) {
    objects +=
        fmt::format(R"(<object id="{0}"><component objectid="{1}"/><component objectid="{1}"/></object>)", id, id + 1);
  }
  EXPECT_TRUE(refuses("a.3mf", as_3mf(model_of(objects)), "would unpack to"));
}

}  // namespace
}  // namespace sfumato::test
