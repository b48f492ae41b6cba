#include <rapidcheck.h>

#include <cstring>
#include <functional>

#include "math/bounds.hpp"
#include "scene/scenes.hpp"
#include "sfumato/info.hpp"
#include "sfumato/render.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {
namespace {

/// Where the meshes' vertices land, with the picture spanning [-1, 1] both ways; z is depth.
Bounds<double> outline(const PosedScene& posed_scene) {
  Bounds<double> seen;
  for (const PosedMesh& posed : posed_scene.meshes) {
    for (const Float3& vertex : posed.mesh->positions) {
      const auto [x, y, z] =
          inverse(posed_scene.camera.motion[0]).point(posed.motion[0].point(cast<double>(to_vec(vertex))));
      const double half =
          posed_scene.camera.view_width / 2 * (posed_scene.camera.projection == Projection::kPerspective ? -z : 1);
      seen.add(Point{x / half, y / half * posed_scene.size.width / posed_scene.size.height, -z});
    }
  }
  return seen;
}

double fill_of(const Bounds<double>& seen) { return std::max({-seen.low.x, -seen.low.y, seen.high.x, seen.high.y}); }

/// Spans centre ± u ± v, and faces along cross(u, v).
Node quad(const Vec3<float>& centre, const Vec3<float>& u, const Vec3<float>& v, int material = 0) {
  const auto corner = [&](float a, float b) { return to_array(centre + u * a + v * b); };
  const auto mesh = mesh_of({corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, -1), corner(1, 1), corner(-1, 1)});
  return {.parts = {{mesh, material}}};
}

/// Open toward -X, with a panel under the ceiling that shines down, or up if `facing` is -1.
Model room(float facing = 1) {
  const Vec3<float> x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  return {.nodes = {quad(y, x, z), quad(-y, x, z), quad(z, x, y), quad(-z, x, y), quad(x, y, z),
                    quad(y * 0.99f, x * 0.2f * facing, z * 0.2f, 1)},
          .materials = {{}, {.emission = {{10, 10, 10}}}}};
}

Scene bare(Model model) { return {.objects = {object_of(std::move(model))}}; }

TEST(Framing, IsTightCentredAndInFocusWhateverTheUnitsOriginAndShape) {
  EXPECT_TRUE(rc::check([] {
    const auto pick = [](int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high)); };
    std::vector<Float3> positions = triangle()->positions;
    for (int i = 0; i < 9; ++i)
      positions.push_back(to_array(cast<float>(Vec3<int>{pick(-3, 4), pick(-3, 4), pick(-3, 4)})));
    Scene scene = bare(model_with(mesh_of(positions)));
    const double unit = std::pow(10, pick(-4, 5));
    scene.objects[0].placement = {.scale = {unit * pick(1, 9), unit, unit}, .position = {unit * 1e5, 0, 0}};
    scene.settings.size = Size{pick(100, 300), pick(100, 300)};
    if (pick(0, 4) == 0) scene.camera.projection = Projection::kOrthographic;

    const Posed result(scene);
    const Bounds<double> seen = outline(result.posed_scene);
    RC_ASSERT(abs(fill_of(seen) - 0.86) < 0.005);
    RC_ASSERT(abs(seen.centre().x) + abs(seen.centre().y) < 0.02);
    RC_ASSERT(seen.low.z > 0);
    RC_ASSERT(result.posed_scene.camera.focus_distance > seen.low.z * 0.999 &&
              result.posed_scene.camera.focus_distance < seen.high.z);
  }));
}

TEST(Framing, SeesAFlatModelFromTheFrontUnlessAViewIsGiven) {
  Scene scene = bare({.nodes = {quad({}, {2, 0, 0}, {0, 1, 0})}, .materials = {{}}});
  EXPECT_TRUE(is_near(Posed(scene).posed_scene.camera.motion[0].z, {0, 0, 1}));
  scene.settings.view = {90, 30};
  EXPECT_TRUE(is_near(Posed(scene).posed_scene.camera.motion[0].z, {sqrt(0.75), 0.5, 0}));
  scene.settings.view = {0, 90};
  EXPECT_TRUE(is_near(Posed(scene).posed_scene.camera.motion[0].y, {0, 0, -1}));
}

TEST(Framing, TouchesASphereAndIgnoresTheGroundUnderIt) {
  const Object ground{.geometry = Shape{ShapeType::kPlane, {99, 0, 99}}, .placement = {.position = {0, -1, 0}}};
  const Posed result(Scene{.objects = {{}, ground}});
  EXPECT_NEAR(length(result.posed_scene.camera.motion[0].origin), 1 / sin(std::atan(0.86 * 0.36 * 9 / 16)), 1e-6);
  EXPECT_EQ(result.posed_scene.shapes.size(), 2);
}

TEST(Framing, HoldsStillAndKeepsEveryFrameOfASequenceInView) {
  Scene scene = bare(model_with(triangle()));
  scene.objects[0].placement.velocity = {12, 0, 0};
  scene.settings.frames = {{0, 9}};
  const ResolvedScene resolved = stage(scene);
  for (const int frame : frame_numbers(scene.settings)) {
    const PosedScene posed_scene = pose_scene(resolved.scene, frame);
    EXPECT_EQ(posed_scene.camera.motion, pose_scene(resolved.scene, 0).camera.motion);
    EXPECT_LT(fill_of(outline(posed_scene)), 0.861);
  }
}

TEST(Framing, AndTheStudioAreTheSameForAnyRangeOfFrames) {
  Model animated = model_with(triangle());
  animated.clips = {{"fall", {{.times = {0, 3}, .values = {0, 0, 0, 2, -9, 0}}}}};
  std::vector scenes(4, bare(model_with(triangle())));
  scenes[0] = bare(animated);
  scenes[1].objects[0].placement.keys = {{.time = 1, .position = Double3{}},
                                         {.time = 3, .position = Double3{9, -2, 0}}};
  scenes[2].objects[0].placement.velocity = {1, -4, 0};
  scenes[3].objects[0].placement.spin = {0, 0, 100};
  for (Scene& scene : scenes) {
    const int last = scene.objects[0].placement.velocity == Double3{} ? 99 : 48;
    scene.settings.frames = {{0, last}};
    const Posed whole{scene, 30};
    for (int frame = 0; frame <= last; ++frame)
      EXPECT_LT(fill_of(outline(pose_scene(whole.resolved.scene, frame))), 0.87);
    scene.settings.frames = {{30, 30}};
    const Posed part{scene, 30};
    EXPECT_EQ(part.posed_scene.camera.motion, whole.posed_scene.camera.motion);
    EXPECT_EQ(part.posed_scene.camera.focus_distance, whole.posed_scene.camera.focus_distance);
    EXPECT_EQ(part.posed_scene.shapes.at(0).motion, whole.posed_scene.shapes.at(0).motion) << "the floor";
    EXPECT_EQ(part.posed_scene.environment.rotate, whole.posed_scene.environment.rotate);
  }
}

TEST(Framing, WarnsOfAVelocityThatOutlastsItAndGoesOnToALaterKey) {
  Scene scene = bare(model_with(triangle()));
  scene.objects[0].placement.velocity = {3, 0, 0};
  scene.settings.frames = {{0, 120}};
  std::string warning;
  resolve_scene(scene, [&](const Diagnostic& given) { warning = given.problem; });
  EXPECT_NE(warning.find("the first 2.0 s"), std::string::npos) << warning;
  scene.objects[0].placement.keys = {{.time = 5, .position = Double3{}}};
  EXPECT_LT(fill_of(outline(Posed{scene, 120}.posed_scene)), 0.861);
}

TEST(Turntable, TurnsTheModelUnderSteadyLightAndKeepsItInView) {
  Scene scene = bare(model_with(mesh_of({{5, 0, 0}, {9, 1, 0}, {5, 0, 2}})));
  scene.settings.turntable = 12;
  scene.settings.look = Look::kOutdoor;
  const ResolvedScene resolved = stage(scene);
  const PosedScene first = pose_scene(resolved.scene, 0);
  const PosedScene quarter = pose_scene(resolved.scene, 3);
  const auto seen_in = [](const PosedScene& posed_scene, const Point& v) {
    return inverse(posed_scene.camera.motion[0]).vector(v);
  };
  EXPECT_TRUE(is_near(seen_in(quarter, {0, 0, 1}), seen_in(first, {1, 0, 0})));
  EXPECT_TRUE(is_near(seen_in(quarter, quarter.lights[0].motion[0].z), seen_in(first, first.lights[0].motion[0].z)));
  EXPECT_NEAR(quarter.environment.rotate - first.environment.rotate, -90, 1e-9);
  EXPECT_EQ(quarter.meshes[0].motion, first.meshes[0].motion);
  EXPECT_NEAR(dot(first.camera.motion.front().x, first.camera.motion.back().x), cos(radians(15)), 1e-9);
  for (const int frame : frame_numbers(scene.settings))
    EXPECT_LT(fill_of(outline(pose_scene(resolved.scene, frame))), 0.87);
}

TEST(OwnCamera, SetsTheSizeKeepsItsVerticalViewAndFocusesOnTheModel) {
  Model model{.nodes = {quad({}, {1, 0, 0}, {0, 1, 0})}, .materials = {{}}};
  model.nodes.push_back({.transform = {.translation = {0, 0, 7}, .scale = {3, 3, 3}},
                         .camera = FieldOfView{.height = 90, .aspect = 0.5}});
  Scene scene = bare(model);
  EXPECT_EQ(Posed(scene).posed_scene.size, (Size{720, 1440}));
  scene.settings.size = {300, 100};
  const PosedCamera camera = Posed(scene).posed_scene.camera;
  EXPECT_NEAR(camera.view_width, 6, 1e-9);
  EXPECT_NEAR(camera.focus_distance, 7, 1e-9);
  EXPECT_TRUE(is_near(camera.motion[0].point({1, 0, 0}), {1, 0, 7}));
  scene.settings.view = {180, 0};
  EXPECT_LT(Posed(scene).posed_scene.camera.motion[0].origin.z, 0);
}

TEST(Studio, StandsAnUnlitModelOnACatcher) {
  Scene scene = bare(model_with(triangle()));
  const Posed result(scene);
  EXPECT_FALSE(result.resolved.needs_metering);
  EXPECT_NE(result.posed_scene.environment.map, nullptr);
  EXPECT_TRUE(result.posed_scene.shapes.at(0).appearance.shadow_catcher);
  EXPECT_NEAR(result.posed_scene.shapes[0].motion[0].origin.y, -5e-4, 4.9e-4);

  scene.environment = Environment{.color = {1, 1, 1}};
  EXPECT_EQ(Posed(scene).posed_scene.environment.map, nullptr);
  EXPECT_EQ(Posed(scene).posed_scene.shapes.size(), 1);
  scene.settings.studio = Studio::kOff;
  EXPECT_TRUE(Posed(scene).posed_scene.shapes.empty());
}

TEST(Studio, ShowsLevelWhiteAtAboutOneAndWithNoTint) {
  const Posed result(bare(model_with(triangle())));
  const Bitmap& map = *result.posed_scene.environment.map;
  const auto [width, height] = map.size;
  Point radiance{};
  for (int i = 0; i < width * height / 2; ++i) {
    Float3 texel;
    std::memcpy(texel.data(), &map.texels[i * sizeof texel], sizeof texel);
    const double polar = kPi * (floor(1.0 * i / width) + 0.5) / height;
    radiance += cast<double>(to_vec(texel)) * (cos(polar) * sin(polar) * 2 * kPi / (width * height));
  }
  EXPECT_NEAR(radiance.y, 1, 0.15);
  EXPECT_EQ(radiance.x, radiance.z);
}

TEST(Studio, StaysOutOfALitRoomWhichIsSeenFromItsOpenSide) {
  const Posed result(bare(room()));
  EXPECT_TRUE(result.resolved.needs_metering);
  EXPECT_FALSE(result.resolved.scene.environment);
  EXPECT_TRUE(is_near(result.posed_scene.camera.motion[0].z, {-1, 0, 0}));

  Model closed = room();
  closed.nodes.push_back(quad({-1, 0, 0}, {0, 1, 0}, {0, 0, 1}));
  EXPECT_LT(max_part(abs(Posed(bare(closed)).posed_scene.camera.motion[0].origin)), 1);
}

TEST(Studio, CountsALampAsLightButNotAGlowingDetail) {
  EXPECT_TRUE(stage(bare(room(-1))).scene.environment);
  Model model = model_with(triangle());
  model.materials[0].emission.factor = {50, 50, 50};
  EXPECT_TRUE(stage(bare(model)).scene.environment);
  model.nodes.push_back({.lamp = Lamp{}});
  EXPECT_FALSE(stage(bare(model)).scene.environment);
  EXPECT_TRUE(stage(bare(model)).needs_metering);
}

TEST(Studio, OutshinesAModelsLampsWhateverTheirUnits) {
  for (const float candela : {200.f, 10870.f}) {
    Model model = model_with(triangle());
    model.nodes.push_back({.transform = {.translation = {0.5, 2.5, 0.5}}, .lamp = Lamp{.strength = candela}});
    Scene scene = bare(model);
    scene.settings.studio = Studio::kOn;
    const ResolvedScene resolved = stage(scene);
    const float gain = std::exp2(resolved.scene.settings.exposure);
    EXPECT_FALSE(resolved.needs_metering);
    EXPECT_NEAR(resolved.scene.environment->strength * gain, 1, 1e-5);
    EXPECT_NEAR(candela / 4 / kPi * gain, 0.33, 0.02);
  }
}

TEST(Studio, PutsADarkerBackdropBehindAWhiteModel) {
  Model model = model_with(triangle());
  model.materials[0].color.factor = {1, 1, 1};
  EXPECT_LT(stage(bare(model)).scene.settings.background->at(1), 0.4);
  model.materials[0].color.factor = {1, 0.2f, 0.2f};
  EXPECT_GT(stage(bare(model)).scene.settings.background->at(1), 0.7);
}

TEST(Studio, HasAWhiteLookAndAClayOneThatLeavesARoomLit) {
  Model model = room();
  model.materials[0].metallic.factor = 1;
  Scene scene = bare(model);
  scene.settings.look = Look::kClay;
  const Posed clay(scene);
  EXPECT_EQ(clay.posed_scene.meshes.front().appearance.material->metallic.factor, 0);
  EXPECT_EQ(clay.posed_scene.meshes.back().appearance.material->emission.factor[0], 10);
  scene.settings.look = Look::kWhite;
  EXPECT_EQ(stage(scene).scene.settings.background, (Color{1, 1, 1}));
}

TEST(ResolvedScene, TakesAnEnvironmentAloneButNotNothingAndWarnsOfDarkness) {
  const Scene sky{.camera = {.projection = Projection::kPanorama}, .environment = Environment{}};
  EXPECT_EQ(Posed(sky).posed_scene.size, (Size{1440, 720}));
  EXPECT_TRUE(fails_with("nothing to render", [] { stage({}); }));
  std::string warning;
  resolve_scene({.settings = {.studio = Studio::kOff}, .objects = {{}}},
                [&](const Diagnostic& d) { warning = d.problem; });
  EXPECT_EQ(warning, "nothing lights the scene");
}

TEST(Validation, NamesTheCause) {
  Model model = model_with(triangle());
  model.clips = {{"Run"}};
  model.variants = {"Peacock"};
  const auto refuses = [&](const char* words, const std::function<void(Scene&)>& spoil) {
    Scene scene = scene_with(object_of(model));
    scene.objects[0].name = "fox";
    scene.materials["copper"] = {};
    spoil(scene);
    EXPECT_TRUE(fails_with(words, [&] { stage(scene); })) << words;
  };
  refuses("did you mean 'copper'", [](Scene& s) { s.objects[0].material = "coper"; });
  refuses("did you mean 'Run'", [](Scene& s) { s.settings.clip = "run"; });
  refuses("no clip is named '1'", [](Scene& s) { s.objects[0].clip = "1"; });
  refuses("did you mean 'Peacock'", [](Scene& s) { s.settings.variant = "Pecock"; });
  refuses("did you mean 'fox'", [](Scene& s) { s.camera.focus_on = "fix"; });
  refuses("no camera is named", [](Scene& s) { s.settings.camera = "0"; });
  refuses("object 'fox': spin is nan", [](Scene& s) { s.objects[0].placement.spin[1] = NAN; });
  refuses("'copper': roughness is 2", [](Scene& s) { s.materials["copper"].roughness.factor = 2; });
  refuses("20000x20000 pixels is too large", [](Scene& s) { s.settings.size = {20'000, 20'000}; });
  refuses("from 1 to 32768", [](Scene& s) { s.settings.size = {40'000, 1}; });
  refuses("no larger than 1e+12", [](Scene& s) { s.objects[0].placement.position[0] = 1e30; });
  refuses("color times strength", [](Scene& s) { s.lights = {{{.color = {1e9, 0, 0}, .strength = 1e9}}}; });
  refuses("f_stop is 0", [](Scene& s) { s.camera.f_stop = 0; });
  refuses("closes before it opens", [](Scene& s) { s.camera.shutter = {1, 0}; });
  refuses("same point", [](Scene& s) { s.camera.placement->look_at = {0, 0, 10}; });
  refuses("whole number", [](Scene& s) { s.settings = {.samples = 1.5, .adaptive = Adaptive::kOff}; });
  refuses("mask", [](Scene& s) { s.settings.mask = "mask.png"; });
  refuses("turntable", [](Scene& s) { s.settings = {.frames = {{0, 1}}, .turntable = 8}; });
  refuses("0x0", [](Scene& s) { s.environment->map = std::make_shared<Bitmap>(); });
  refuses("index is 3", [](Scene& s) {
    const auto mesh = triangle();
    mesh->indices[2] = 3;
    s.objects = {object_of(model_with(mesh))};
  });
}

TEST(Info, CountsInstancesAndListsWhatAModelOffers) {
  Model model = model_with(triangle());
  model.nodes[0].instances = {{}, {.translation = {0, 5, 0}}};
  model.nodes.push_back({.name = "eye", .camera = FieldOfView{.height = 30}, .lamp = Lamp{}});
  model.clips = {{"nod", {{.node = 1, .times = {0, 2.5f}, .values = std::vector<float>(6)}}}};
  const Info info = describe({.objects = {object_of(model), {.placement = {.position = {-3, 0, 0}}}}});
  EXPECT_EQ(info.bounds, (std::array<Double3, 2>{{{-4, -1, -1}, {1, 6, 1}}}));
  EXPECT_EQ(info.triangles, 2);
  EXPECT_EQ(info.shapes, 1);
  EXPECT_EQ(info.cameras.at(0).name, "eye");
  EXPECT_EQ(info.lights.size(), 1);
  EXPECT_EQ(info.clips.at(0).duration, 2.5);
}

}  // namespace
}  // namespace sfumato::test
