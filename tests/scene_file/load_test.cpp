#include "sfumato/load.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <cstring>

#include "sfumato/info.hpp"
#include "support/scratch.hpp"

namespace sfumato {
namespace {

using test::fails_with;

constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr std::string_view kFacet =
    "solid s\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 3\nendloop\nendfacet\nendsolid "
    "s\n";
constexpr std::string_view kBall = R"(
[material.felt]
[[object]]
name = "ball"
shape = "sphere"
material = "felt"
look_at = [0, 0, 1]
)";

class SceneFile : public testing::Test {
 protected:
  Scene read(std::string_view toml, const std::vector<Override>& overrides = {}) {
    return load(scratch.write("scene.toml", toml), overrides, [&](const Diagnostic& w) { warnings.push_back(w); });
  }

  std::filesystem::path write_picture(const std::string& name, float grey = 0.5f) {
    const std::filesystem::path file = scratch.write(name, "");
    write_image(file, {{1, 1}, {{grey, grey, grey, 1}}}, {});
    return file;
  }

  test::Scratch scratch;
  std::vector<Diagnostic> warnings;
};

const Shape& shape_of(const Object& object) { return std::get<Shape>(object.geometry); }
const Model* model_of(const Object& object) { return std::get<std::shared_ptr<const Model>>(object.geometry).get(); }

TEST_F(SceneFile, EveryTableIsOptional) {
  const Scene scene = read("");
  EXPECT_FALSE(scene.environment || scene.camera.placement || scene.settings.size);
  EXPECT_TRUE(scene.objects.empty() && scene.lights.empty() && scene.materials.empty());
}

TEST_F(SceneFile, ReadsSettings) {
  const Settings settings = read(R"(
image = { size = [64, 48], filter = "blackman-harris", tonemap = "agx", exposure = -1.5, background = [1, 0, 0.5] }
[render]
samples = 2.5
adaptive = "auto"
without = ["motion", "gloss"]
frames = [3, 9]
denoise = false
camera = 1
mask = "maps/mask.png"
seed = 4294967295
)")
                                .settings;
  EXPECT_EQ(settings.size, (Size{64, 48}));
  EXPECT_EQ(settings.filter, Filter::kBlackmanHarris);
  EXPECT_EQ(settings.tonemap, Tonemap::kAgx);
  EXPECT_EQ(settings.exposure, -1.5f);
  EXPECT_EQ(settings.background, (Color{1, 0, 0.5f}));
  EXPECT_EQ(settings.samples, 2.5);
  EXPECT_EQ(settings.without, (std::set{Effect::kGloss, Effect::kMotion}));
  EXPECT_EQ(settings.frames, (std::array{3, 9}));
  EXPECT_EQ(settings.denoise, false);
  EXPECT_EQ(settings.camera, "1");
  EXPECT_EQ(settings.mask, scratch / "maps/mask.png");
  EXPECT_EQ(settings.seed, 0xffffffff);
}

TEST_F(SceneFile, PlacesTheCameraOnlyIfAKeyDoes) {
  const Camera lens = read("camera = { f_stop = 2, blades = 6, focus_on = 'ball', shutter = [0.25, 0.5] }").camera;
  EXPECT_FALSE(lens.placement);
  EXPECT_EQ(lens.f_stop, 2);
  EXPECT_EQ(lens.blades, 6);
  EXPECT_EQ(lens.focus_on, "ball");
  EXPECT_EQ(lens.shutter, (Double2{0.25, 0.5}));
  EXPECT_EQ(read("camera.velocity = [0, 0, 3]").camera.placement.value().velocity, (Double3{0, 0, 3}));
}

TEST_F(SceneFile, ReadsPlacingKeys) {
  const Placement placement = read(R"([[object]]
shape = "box"
scale = 2
rotate = [10, 20, 30]
spin = [0, 720, 0]
keys = [{ time = 0, position = [1, 2, 3] }, { time = 0.5, scale = 3 }])")
                                  .objects.at(0)
                                  .placement;
  EXPECT_EQ(placement.scale, (Double3{2, 2, 2}));
  EXPECT_EQ(placement.rotate, (Double3{10, 20, 30}));
  EXPECT_EQ(placement.spin, (Double3{0, 720, 0}));
  EXPECT_EQ(placement.keys.at(0).position, (Double3{1, 2, 3}));
  EXPECT_EQ(placement.keys.at(1).time, 0.5);
  EXPECT_EQ(placement.keys.at(1).scale, (Double3{3, 3, 3}));
  EXPECT_FALSE(placement.keys.at(1).position);
}

TEST_F(SceneFile, SizesShapesByTheirBoxes) {
  const std::vector<Object> objects = read(R"(object = [
{ shape = "sphere" }, { shape = "box" }, { shape = "box", size = [1, 2, 3] },
{ shape = "cylinder", radius = 0.25, height = 4 }, { shape = "plane", size = [5, 7] }, { shape = "disk", radius = 3 }])")
                                          .objects;
  const std::vector<Double3> sizes{{2, 2, 2}, {1, 1, 1}, {1, 2, 3}, {0.5, 4, 0.5}, {5, 1, 7}, {6, 1, 6}};
  for (std::size_t i = 0; i < sizes.size(); ++i) EXPECT_EQ(shape_of(objects.at(i)).size, sizes[i]);
  EXPECT_EQ(shape_of(objects[3]).type, ShapeType::kCylinder);
  EXPECT_EQ(shape_of(objects[5]).type, ShapeType::kDisk);
}

TEST_F(SceneFile, ReadsLights) {
  const std::vector<Light> lights = read(R"(light = [
{ type = "rectangle", size = 2, strength = 12, visible = true }, { type = "spot", cone = [10, 20], color = [2, 1, 0] },
{ type = "sun", angle = 0, look_at = [0, -1, 0] }])")
                                        .lights;
  EXPECT_EQ(lights.at(0).lamp.size, (Float2{2, 2}));
  EXPECT_EQ(lights.at(0).lamp.strength, 12);
  EXPECT_TRUE(lights.at(0).lamp.visible);
  EXPECT_EQ(lights.at(1).lamp.cone, (Float2{10, 20}));
  EXPECT_EQ(lights.at(1).lamp.color, (Color{2, 1, 0}));
  EXPECT_EQ(lights.at(2).lamp.type, LightType::kSun);
  EXPECT_EQ(lights.at(2).lamp.angle, 0);
  EXPECT_EQ(lights.at(2).placement.look_at, (Double3{0, -1, 0}));
}

TEST_F(SceneFile, DecodesHexColoursFromSrgb) {
  const Material material =
      read("material.m = { color = '#FF8000', sheen = 0.25, ior = 2, thin = true }").materials["m"];
  EXPECT_FLOAT_EQ(material.color.factor[0], 1);
  EXPECT_NEAR(material.color.factor[1], 0.21586f, 1e-5f);
  EXPECT_EQ(material.color.factor[2], 0);
  EXPECT_EQ(material.sheen.factor, (Color{0.25f, 0.25f, 0.25f}));
  EXPECT_EQ(material.ior, 2);
  EXPECT_TRUE(material.thin);
}

TEST_F(SceneFile, ReadsEachImageOnceAndDecodesOnlyColours) {
  write_picture("maps/oak.png");
  const Material oak = read(R"([material.oak]
color = "maps/oak.png"
roughness = { file = "maps/../maps/oak.png", channel = "g", scale = [2, 3], factor = 0.5 })")
                           .materials["oak"];
  const Texture& color = oak.color.texture.value();
  const Texture& roughness = oak.roughness.texture.value();
  EXPECT_EQ(color.bitmap->size, (Size{1, 1}));
  EXPECT_EQ(color.bitmap, roughness.bitmap);
  EXPECT_TRUE(color.srgb && !roughness.srgb);
  EXPECT_EQ(oak.color.factor, (Color{1, 1, 1}));
  EXPECT_EQ(oak.roughness.factor, 0.5f);
  EXPECT_EQ(roughness.channel, 1);
  EXPECT_EQ(roughness.uv_transform, (std::array{Float3{2, 0, 0}, Float3{0, 3, 0}}));
}

TEST_F(SceneFile, ACheckerHasItsScaleInSquares) {
  const Material floor = read("material.f.color = { checker = [[1, 0, 0], 0.5], scale = 6 }").materials["f"];
  const Texture& texture = floor.color.texture.value();
  std::array<Color, 4> texels{};
  ASSERT_EQ(texture.bitmap->texels.size(), sizeof texels);
  std::memcpy(texels.data(), texture.bitmap->texels.data(), sizeof texels);
  const Color red{1, 0, 0};
  const Color grey{0.5f, 0.5f, 0.5f};
  EXPECT_EQ(texels, (std::array{red, grey, grey, red}));
  EXPECT_EQ(texture.uv_transform[0][0] * texture.bitmap->size.width, 6);
  EXPECT_EQ(texture.uv_transform[1][1] * texture.bitmap->size.height, 6);
  EXPECT_TRUE(texture.nearest);
  EXPECT_EQ(floor.color.factor, (Color{1, 1, 1}));
}

TEST_F(SceneFile, AcceptsAFileSavedOnWindows) {
  scratch.write("模型 1/PART.OBJ", kTriangle);
  const Scene scene = load(scratch.write("SCENE.TOML",
                                         "\ufeff[[object]]\r\n\tfile = '模型 1\\PART.OBJ'\r\n"
                                         "[[object]]\r\nfile = \"模型 1/PART.OBJ\"\r\n"));
  ASSERT_NE(model_of(scene.objects.at(0)), nullptr);
  EXPECT_EQ(model_of(scene.objects.at(0)), model_of(scene.objects.at(1)));
}

TEST_F(SceneFile, TakesAnyScriptAndAnyMarksInQuotesAndComments) {
  const Scene scene = read(R"(# “Дуб”, − 2,8 [[[[[[[[[[[[[[[[[[ it's
[material."дуб.1"] # "
[[object]]
shape = 'box'
material = "дуб.1"
name = """木 "“" \""" ...................
'é'"""")");
  EXPECT_EQ(scene.objects.at(0).material, "дуб.1");
  EXPECT_EQ(scene.objects.at(0).name, "木 \"“\" \"\"\" ...................\n'é'\"");
}

TEST_F(SceneFile, NamesWhatAnEditorDidToTheText) {
  using namespace std::string_view_literals;
  const std::vector<std::pair<std::string_view, std::string_view>> faults{
      {"\xff\xfe[\0c\0"sv, "UTF-16"},
      {"\0[\0c"sv, "UTF-16"},
      {"[[object]]\nname = 'caf\xe9 noir'\n", "save the file again as UTF-8"},
      {"\ufeff[[object]]\r\nshape = “box”", ":2:9: error: this is a curly quote"},
      {"object = [{ name = 'é', position = [−1, 0, 0] }]", ":1:37: error: this is a typographic dash"},
      {"[camera]\n\u00a0\u00a0f_stop = 2", "special space"},
      {"[material.дуб]", "only in quotes"},
      {"[environment]\nrotate = 90°", "no unit"},
      {"[\ncamera]", "has no name"},
      {"[[ =", "has no name"},
      {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
  };
  for (const auto& fault : faults) EXPECT_TRUE(fails_with(fault.second, [&] { read(fault.first); })) << fault.first;
}

TEST_F(SceneFile, RefusesWhatIsDeepOrLongWithoutQuotingIt) {
  const auto repeated = [](std::string_view text) {
    std::string all;
    for (int i = 0; i < 50'000; ++i) all += text;
    return all;
  };
  for (const std::string& toml :
       {repeated("a.") + "a = 1", "[" + repeated("'a,=' . ") + "a]", "a = " + repeated("["),
        "a = " + repeated("{ a = "), R"(a = { b = '''a'''', c = "\\", )" + repeated("a.") + "a = 1 }"}) {
    EXPECT_TRUE(fails_with("nested more than 16 deep\nhelp", [&] { read(toml); })) << toml.substr(0, 20);
  }
  EXPECT_TRUE(fails_with("4096 bytes", [&] { read("camera.position = '" + repeated("0,") + "'"); }));
  EXPECT_TRUE(fails_with("too many parts", [&] { read("", {{repeated("a.") + "a", "1"}}); }));
}

TEST_F(SceneFile, FindsFilesWhateverTheCaseOfTheirNames) {
  write_picture("Maps/Sky.png");
  EXPECT_TRUE(read(R"(environment.file = 'maps\SKY.PNG')").environment->map);
}

TEST_F(SceneFile, EachAllowedFolderAddsToTheOthers) {
  write_picture("one/a.png");
  write_picture("two/b.png");
  scratch.write("model/a.mtl", "newmtl m\nmap_Kd ../one/a.png\nmap_Ke ../two/b.png\n");
  scratch.write("model/a.obj", "usemtl m\n" + std::string{kTriangle});
  const auto refusals = [&](const std::string& keys, const std::vector<Override>& overrides) {
    warnings.clear();
    read("object = [{ file = 'model/a.obj' }]\n" + keys, overrides);
    return warnings.size();
  };
  const Override one{"allow", scratch / "one"}, two{"allow", scratch / "two"};
  EXPECT_EQ(refusals("", {}), 2);
  EXPECT_EQ(refusals("render.allow = 'one'", {}), 1);
  EXPECT_EQ(refusals("render.allow = ['one']", {two}), 0);
  EXPECT_EQ(refusals("", {one, two}), 0);
  EXPECT_TRUE(fails_with("there is no folder", [&] { refusals("render.allow = 'three'", {}); }));
}

TEST_F(SceneFile, TurnsOnlyABareModelUpright) {
  const std::filesystem::path part = scratch.write("part.stl", kFacet);
  EXPECT_EQ(load(part).objects.at(0).name, "part");
  const auto extent = [](const Scene& scene) {
    const auto [low, high] = describe(scene).bounds.value();
    return Double3{std::round(low[0] + high[0]), std::round(low[1] + high[1]), std::round(low[2] + high[2])};
  };
  EXPECT_EQ(extent(load(part)), (Double3{1, 3, -2}));
  EXPECT_EQ(extent(load(part, {{"up", "y"}})), (Double3{1, 2, 3}));
  EXPECT_EQ(extent(load(part, {{"up", "x"}})), (Double3{-2, 1, 3}));
  EXPECT_EQ(extent(load(part, {{"object.part.rotate", "0,90,0"}})), (Double3{-2, 3, -1}));
  EXPECT_EQ(extent(read("[[object]]\nfile = 'part.stl'")), (Double3{1, 2, 3}));
}

TEST_F(SceneFile, ShowsTheLineOfAnError) {
  try {
    read("\ufeff[material.copper]\r\n[[object]]\r\nshape = 'box'\r\nmaterial = \"coper\"\r\n");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.what(), (scratch / "scene.toml").string() + R"(:4:12: error: no material is named 'coper'
    4 | material = "coper"
      |            ^~~~~~~
help: did you mean 'copper'?)");
  }
}

TEST_F(SceneFile, NamesTheCauseOfEachFault) {
  const std::vector<std::pair<std::string_view, std::string_view>> faults{
      {"[camera]\nfstop = 2", "did you mean 'f_stop'"},
      {"[[objects]]", "did you mean 'object'"},
      {"[[object]]\nshpe = 'box'", "did you mean 'shape'"},
      {"[object]\nshape = 'box'", "[[object]]"},
      {"[[camera]]", "must be a table"},
      {"[material]\ncolor = 1", "[material.NAME]"},
      {"render.size = 64", "put it under [image]"},
      {"render.sampler = 'sobel'", "did you mean 'sobol'"},
      {"render = { samples = 1.5, adaptive = 'off' }", "whole number"},
      {"render.bounces = 1.5", "whole number"},
      {"render.frames = [5, 2]", "last frame comes before"},
      {"image.size = [0, 4]", "from 1 to"},
      {"image.transparent = 'yes'", "true or false"},
      {"camera.f_stop = nan", "finite"},
      {"camera.f_stop = 0", "above 0"},
      {"camera.f_stop = 2,8", "scene.toml:1:18: error: this number has a comma"},
      {"camera.blades = 2", "3 or more"},
      {"camera.position = [1, 2]", "3 numbers, not a list of 2"},
      {"camera.position = [1, 2, 1e300]", "no larger than 1e+12"},
      {"camera.f_stop = 1e-40", "at least 1e-12"},
      {"camera.position = [0,5, 1, 2]", "decimals with a point"},
      {"camera.f_stop = '2,8'", "with a point"},
      {"camera.shutter = [1, 0]", "closes before it opens"},
      {"camera = { rotate = [0, 0, 0], look_at = [0, 0, 1] }", "cannot both"},
      {"camera = { rotate = [0, 0, 0], keys = [{ time = 0, look_at = [0, 0, 1] }] }", "cannot both"},
      {"camera = { focus_on = 'a', focus_distance = 1 }", "cannot both"},
      {"camera.look_at = [0, 0, 0]", "same point"},
      {"camera.up = [0, 0, 1]", "does not apply"},
      {"camera.keys = [{ time = 1 }, { time = 0 }]", "order of time"},
      {"camera.keys = [{ position = [0, 0, 0] }]", "no time"},
      {"material.m.color = [255, 0, 0]", "from 0 to 1"},
      {"material.m.color = '#ff00'", "six hexadecimal digits"},
      {"material.m.color = 'red'", "must be a colour"},
      {"material.m.color = 'oak.png'", "relative to the scene file"},
      {"material.m.color = { scale = 2 }", "needs a 'file' or a 'checker'"},
      {"material.m.normal = 1", "must be an image"},
      {R"(environment.file = "maps\noon.hdr")", "backslash"},
      {R"(environment.file = "maps\sky.hdr")", "single quotes"},
      {"[[object]]", "needs a 'shape' or a 'file'"},
      {"object = [{ shape = 'box', radius = 1 }]", "does not apply to a box"},
      {"object = [{ shape = 'box', scale = [1, 0, 1] }]", "scale of 0"},
      {"object = [{ shape = 'box', file = 'a.glb' }]", "cannot both"},
      {"[[light]]\nradius = 1", "needs a 'type'"},
      {"light = [{ type = 'point', size = 1 }]", "does not apply to a point light"},
      {"light = [{ type = 'spot', cone = [30, 20] }]", "wider than the outer"},
  };
  for (const auto& fault : faults) EXPECT_TRUE(fails_with(fault.second, [&] { read(fault.first); })) << fault.first;
}

TEST_F(SceneFile, WarnsOfAnEnvironmentThatIsTurnedButBlack) {
  EXPECT_EQ(read("environment.rotate = 90").environment.value().rotate, 90);
  EXPECT_EQ(warnings.size(), 1);
}

TEST_F(SceneFile, OverridesReachAnyKey) {
  Scene scene = read(kBall, {{"object.0.position", "1,2,3"},
                             {"object.ball.spin", "[0, 90, 0]"},
                             {"object.ball.look_at.1", "5"},
                             {"material.felt.color", "#ff0000"},
                             {"material.felt.roughness", "{ checker = [0, 1] }"},
                             {"light.0.type", "sun"},
                             {"camera.f_stop", "8"},
                             {"camera.f_stop", "2"}});
  const Placement& placement = scene.objects.at(0).placement;
  EXPECT_EQ(placement.position, (Double3{1, 2, 3}));
  EXPECT_EQ(placement.spin, (Double3{0, 90, 0}));
  EXPECT_EQ(placement.look_at, (Double3{0, 5, 1}));
  EXPECT_FLOAT_EQ(scene.materials["felt"].color.factor[0], 1);
  EXPECT_EQ(scene.materials["felt"].roughness.texture.value().bitmap->channels, 1);
  EXPECT_EQ(scene.lights.at(0).lamp.type, LightType::kSun);
  EXPECT_EQ(scene.camera.f_stop, 2);
}

TEST_F(SceneFile, OptionsTakeTheirShortForms) {
  const Scene scene = read("image.size = 8", {{"size", "161x91"},
                                              {"frames", "0:47"},
                                              {"without", "motion,defocus"},
                                              {"view", "left"},
                                              {"shutter", "1/50"},
                                              {"focus", ".5"},
                                              {"clip", "007"},
                                              {"mask", "[a].png"}});
  EXPECT_EQ(scene.settings.size, (Size{161, 91}));
  EXPECT_EQ(scene.settings.frames, (std::array{0, 47}));
  EXPECT_EQ(scene.settings.without, (std::set{Effect::kMotion, Effect::kDefocus}));
  EXPECT_EQ(scene.settings.view, (Double2{-90, 0}));
  EXPECT_EQ(scene.camera.shutter, (Double2{0, 0.02}));
  EXPECT_EQ(scene.camera.focus_distance, 0.5);
  EXPECT_EQ(scene.settings.clip, "007");
  EXPECT_EQ(scene.settings.mask, "[a].png");
}

TEST_F(SceneFile, AnOverrideDisplacesTheKeyThatItContradicts) {
  EXPECT_FALSE(read(kBall, {{"object.0.rotate", "0,90,0"}}).objects.at(0).placement.look_at);
  const Camera camera = read("camera.focus_distance = 2", {{"focus", "ball"}}).camera;
  EXPECT_EQ(camera.focus_on, "ball");
  EXPECT_FALSE(camera.focus_distance);
  EXPECT_FALSE(read("render.frames = [0, 9]", {{"at", "2"}}).settings.frames);
  EXPECT_TRUE(read("image.background = 1", {{"transparent", "false"}}).settings.background);
  EXPECT_TRUE(read("environment.color = 1", {{"environment", write_picture("sky.hdr")}}).environment.value().map);
}

TEST_F(SceneFile, ABadOverrideIsWrongUsage) {
  const std::vector<Override> changes{{"samples", "0"},
                                      {"size", "64x"},
                                      {"view", "20,100"},
                                      {"camera.fstop", "2"},
                                      {"object.bal.radius", "1"},
                                      {"object.2.radius", "1"},
                                      {"shutter", "1/0"},
                                      {"up", "z"},
                                      {"material.flet.color", "1"},
                                      {"object.0.name.x", "1"}};
  for (const Override& change : changes) EXPECT_THROW(read(kBall, {change}), UsageError) << change.key;
}

RC_GTEST_FIXTURE_PROP(SceneFile, NumbersArriveBitForBitFromFileAndOverride, (int mantissa)) {
  const double x = std::ldexp(mantissa / 3.0, *rc::gen::inRange(-60, 10));
  const Scene scene = read(fmt::format("render.at = {:.17e}", x), {{"camera.position", fmt::format("0,{},0", x)}});
  RC_ASSERT(scene.settings.at == x);
  RC_ASSERT(scene.camera.placement->position[1] == x);
}

}  // namespace
}  // namespace sfumato
