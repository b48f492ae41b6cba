#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include "sfumato/info.hpp"
#include "sfumato/output.hpp"
#include "sfumato/scene_source.hpp"
#include "sfumato/viewpoint.hpp"
#include "support/scratch.hpp"

namespace sfumato {
namespace {

constexpr std::string_view kObjTriangle = "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n";

class Sources : public testing::Test {
 protected:
  SceneSource source_of(std::string_view toml) { return SceneSource{scratch.write("scene.toml", toml)}; }
  Scene load_elsewhere(const std::string& toml) { return load(scratch.write("elsewhere/copy.toml", toml)); }

  test::Scratch scratch;
  std::filesystem::path model = scratch.write("a.obj", kObjTriangle);
};

std::shared_ptr<const Model> model_in(const Scene& scene) {
  return std::get<std::shared_ptr<const Model>>(scene.objects.at(0).geometry);
}

TEST_F(Sources, ReadAModelAgainOnlyWhenItChanges) {
  SceneSource source = source_of("[[object]]\nfile = 'a.obj'\nup_axis = 'z'");
  const auto first = model_in(source.load());
  EXPECT_EQ(model_in(source.load({{"f_stop", "2"}})), first);
  EXPECT_FALSE(source.is_outdated());

  scratch.write("scene.toml", "camera.f_stop = 4\n[[object]]\nfile = 'a.obj'\nup_axis = 'z'");
  EXPECT_TRUE(source.is_outdated());
  EXPECT_FALSE(source.load().camera.f_stop);
  source = source.refreshed();
  EXPECT_EQ(source.load().camera.f_stop, 4);
  EXPECT_EQ(model_in(source.load()), first);

  scratch.write("a.obj", std::string{kObjTriangle} + "f 3 2 1\n");
  EXPECT_TRUE(source.is_outdated());
  EXPECT_EQ(describe(source.refreshed().load()).triangles, 2U);

  std::filesystem::remove(model);
  source = source.refreshed();
  EXPECT_THROW(source.load(), Error);
  EXPECT_FALSE(source.is_outdated());
  scratch.write("a.obj", kObjTriangle);
  EXPECT_TRUE(source.is_outdated());
}

TEST_F(Sources, KeepAModelWhoseFileHasGone) {
  SceneSource source = source_of("[[object]]\nfile = 'A.OBJ'");
  const auto first = model_in(source.load());
  std::filesystem::remove(model);
  EXPECT_TRUE(source.is_outdated());
  EXPECT_EQ(model_in(source.load({{"f_stop", "2"}})), first);
}

TEST_F(Sources, NoticeASidecarThatAppearsOrChanges) {
  scratch.write("a.obj", "mtllib b.mtl\nusemtl oak\nvt 0 0\nv 0 0 0\nv 1 0 0\nv 0 2 3\nf 1/1 2/1 3/1\n");
  SceneSource source{model};
  const auto ignore = [](const Diagnostic&) {};
  source.load({}, ignore);
  const auto color_after_writing = [&](const std::string& name, const std::string& bytes) {
    scratch.write("unrelated.png", name);
    EXPECT_FALSE(source.is_outdated()) << name;
    scratch.write(name, bytes);
    EXPECT_TRUE(source.is_outdated()) << name;
    source = source.refreshed();
    return model_in(source.load({}, ignore))->materials.at(0).color;
  };
  const auto picture = [](int width) { return encode_image("a.png", {{width, 1}, std::vector<Float4>(width)}, {}); };
  EXPECT_EQ(color_after_writing("b.mtl", "newmtl oak\nKd 1\n").factor[0], 1);
  EXPECT_FALSE(color_after_writing("b.mtl", "newmtl oak\nmap_Kd oak.<UDIM>.png\n").texture);
  for (const int width : {1, 300}) {
    EXPECT_EQ(color_after_writing("Textures/Oak.1001.png", picture(width)).texture.value().bitmap->size.width, width);
  }
}

TEST_F(Sources, UnsetRemovesAKeyAndMakesNone) {
  SceneSource source =
      source_of("camera.f_stop = 4\n[[object]]\nname = 'a'\nshape = 'box'\n[[object]]\nshape = 'disk'");
  const Scene scene = source.load({{"f_stop", "unset"}, {"environment.rotate", "unset"}, {"object.a", "unset"}});
  EXPECT_FALSE(scene.camera.f_stop || scene.environment);
  ASSERT_EQ(scene.objects.size(), 1U);
  EXPECT_EQ(std::get<Shape>(scene.objects[0].geometry).type, ShapeType::kDisk);
}

TEST_F(Sources, WriteOverridesInPlaceOfWhatTheyDisplace) {
  SceneSource source = source_of(R"(
material."Oak 1" = { roughness = 0.1, color = { checker = [0, "#ff0000"] } }
camera = { rotate = [0, 90, 0], position = [0, 1, 4] }
object = [{ shape = "box", name = "007", material = "Oak 1" }])");
  EXPECT_EQ(source.to_toml({{"camera.look_at", "[0,1,0]"}, {"denoise", "false"}}), R"([render]
denoise = false

[camera]
position = [0, 1, 4]
look_at = [0, 1, 0]

[material."Oak 1"]
roughness = 0.1
color = { checker = [0, "#ff0000"] }

[[object]]
shape = "box"
name = "007"
material = "Oak 1"
)");
}

TEST_F(Sources, WriteABareModelUprightAndFromAnyFolder) {
  const Info info = describe(load_elsewhere(SceneSource{std::filesystem::relative(model)}.to_toml({{"up", "z"}})));
  EXPECT_EQ(info.bounds, (std::array<Double3, 2>{{{0, 0, -2}, {1, 3, 0}}}));
}

TEST_F(Sources, RefuseToWriteWhatCannotBeReadBack) {
  EXPECT_TRUE(test::fails_with("backslash", [&] { SceneSource{scratch.write("a\\b.obj", kObjTriangle)}.to_toml(); }));
  EXPECT_THROW(SceneSource{model}.to_toml({{"object.0.name", "\xff"}}), Error);
}

RC_GTEST_FIXTURE_PROP(Sources, WriteAnyNameSoThatItComesBack, ()) {
  const auto letter = rc::gen::elementOf(std::string{"01.e-\"'\\\n\x7f #=["});
  const std::string name = *rc::gen::elementOf(std::string{"0-x"}) + *rc::gen::container<std::string>(letter);
  RC_ASSERT(load_elsewhere(SceneSource{model}.to_toml({{"object.0.name", name}})).objects.at(0).name == name);
}

TEST_F(Sources, TheViewpointIsThatOfTheMiddleOfTheShutter) {
  const Viewpoint view = viewpoint_of(source_of(R"(
camera = { position = [4, 0, 0], look_at = [1, 0, 0], velocity = [0, 2, 0], shutter = [1, 2], focal_length = 72 }
object = [{ shape = "box" }])")
                                          .load());
  EXPECT_EQ(view.size, (Size{1280, 720}));
  EXPECT_EQ(view.position, (Double3{4, 3, 0}));
  EXPECT_EQ(view.forward, (Double3{-1, 0, 0}));
  EXPECT_EQ(view.view_width, 0.5);
  EXPECT_EQ(view.focus_distance, 3);
  EXPECT_TRUE(view.has_studio_light);
}

}  // namespace
}  // namespace sfumato
