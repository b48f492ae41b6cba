// A blurred frame is the mean of the stills that it spans.
#include <algorithm>
#include <cmath>

#include "pictures/scenes.hpp"

namespace sfumato::test {
namespace {

/// A turn about Z from key to key, over one second. `flip` gives every other key the opposite sign.
Channel turning(int node, const std::vector<float>& degrees, bool flip = false) {
  Channel channel{.node = node, .property = Animated::kRotation};
  for (std::size_t key = 0; key < degrees.size(); ++key) {
    const auto half = static_cast<float>(degrees[key] * kDegree / 2);
    const float sign = flip && key % 2 == 1 ? -1 : 1;
    channel.times.push_back(static_cast<float>(key) / static_cast<float>(degrees.size() - 1));
    channel.values.insert(channel.values.end(), {0, 0, sign * std::sin(half), sign * std::cos(half)});
  }
  return channel;
}

/// A sector of 30 degrees about +X, from radius `inner` to 0.9.
Mesh blade(float inner = 0) {
  Mesh mesh;
  for (std::uint32_t step = 0; step <= 15; ++step) {
    const auto angle = static_cast<float>((2.0 * step - 15) * kDegree);
    for (const float radius : {inner, 0.9f})
      mesh.positions.push_back({radius * std::cos(angle), radius * std::sin(angle), 0});
    const std::uint32_t i = 2 * step;
    if (step > 0) mesh.indices.insert(mesh.indices.end(), {i - 2, i - 1, i + 1, i - 2, i + 1, i});
  }
  return mesh;
}

/// What that blade leaves as it turns anticlockwise by `sweep` degrees.
Profile fan(double sweep, double inner = 0) {
  return [=](double x, double y) {
    const double radius = std::hypot(x, y);
    if (radius < inner || radius > 0.9) return 0.0;
    double covered = 0;
    for (int turn = 0; turn <= sweep / 360 + 1; ++turn) {
      const double angle = std::atan2(y, x) / kDegree + 360 * turn;
      covered += std::clamp(angle + 15, 0.0, sweep) - std::clamp(angle - 15, 0.0, sweep);
    }
    return covered / sweep;
  };
}

/// The blade is narrow, so few rays meet it.
Scene for_blade() { return scene_of("camera.shutter = [0, 1]\nrender.samples = 1536", {8, 8}); }

TEST(Turning, ThreeQuartersOfATurnLeaveAFanAndWholeTurnsAnEvenDisc) {
  for (const double sweep : {270, 720, 3600}) {
    Scene scene = for_blade();
    add_mesh(scene, blade(), "glow", {.spin = {0, 0, sweep}});
    EXPECT_TRUE(shows(scene, fan(sweep))) << sweep;
  }
}

TEST(Turning, KeysOfAlternatingSignGoTheShortWay) {
  Scene scene = for_blade();
  add_model(scene, {.nodes = {node_of(blade())},
                    .materials = {scene.materials["glow"]},
                    .clips = {{.channels = {turning(0, {0, 90, 180, 270}, true)}}}});
  EXPECT_TRUE(pins_down(scene, 270, [](double sweep) { return fan(sweep); }));
}

TEST(Turning, AMarkerKeepsItsRadiusAsItsParentTurns) {
  Scene scene = for_blade();
  scene.settings.samples = 4096;
  Node marker = node_of(blade(0.7f));
  marker.parent = 0;
  add_model(
      scene,
      {.nodes = {{}, marker}, .materials = {scene.materials["glow"]}, .clips = {{.channels = {turning(0, {0, 90})}}}});
  EXPECT_TRUE(pins_down(scene, 0.7, [](double inner) { return fan(90, inner); }));
}

TEST(RollingShutter, LeansAMovingBar) {
  Scene scene = scene_of("camera.rolling_shutter = 1", kSquare);
  add_mesh(scene, card({-0.8f, -0.2f}, {-4, 4}), "glow", {.velocity = {1, 0, 0}});
  EXPECT_TRUE(pins_down(scene, 1, [](double travel) {
    return [=](double x, double y) { return std::abs(x + 0.5 - travel * (1 - y) / 2) < 0.3; };
  }));
}

/// A wall in slanting light, so that what moves before it is shaded and casts a shadow.
Scene stage_for_motion(const std::string& toml = "") {
  Scene scene = wall_in(toml + R"(
    material.grey = { color = 0.4, specular = 0 }
    camera.shutter = [0.1, 0.9]
    render.bounces = 1)",
                        {12, 12}, "grey");
  scene.camera.placement->position = {0, 0, 5};
  if (scene.lights.empty()) scene.lights.push_back({{.type = LightType::kSun}, {.rotate = {-20, 35, 0}}});
  return scene;
}

/// Also shows that the motion matters: the picture at mid-shutter must not pass.
void expect_mean_of_stills(Scene scene) {
  const Estimate stills = mean_of_stills(scene);
  EXPECT_TRUE(agree(measure(scene), stills));
  scene.settings.without = {Effect::kMotion};
  EXPECT_FALSE(agree(measure(scene), stills));
}

void expect_mean_of_stills(Model model, const Placement& placement, ShutterCurve curve = ShutterCurve::kBox) {
  Scene scene = stage_for_motion();
  scene.camera.shutter_curve = curve;
  model.materials = {scene.materials["white"]};
  add_model(scene, std::move(model), placement);
  expect_mean_of_stills(scene);
}

Placement before_wall(double x_sign = 1) { return {.scale = {0.4 * x_sign, 0.4, 0.4}, .position = {0, 0, 0.5}}; }

TEST(MeanOfStills, ASkinnedModel) {
  Mesh mesh = globe(12, 6);
  mesh.joint_sets.emplace_back();
  for (const Float3& position : mesh.positions) {
    const float high = (position[1] + 1) / 2;
    mesh.joint_sets[0].push_back({{0, 1, 0, 0}, {1 - high, high, 0, 0}});
  }
  Node body = node_of(mesh);
  body.skin = 0;
  const Matrix lifted{{{1, 0, 0, 0}, {0, 1, 0, 1.2}, {0, 0, 1, 0}}};
  expect_mean_of_stills({.nodes = {{}, {.parent = 0}, body},
                         .skins = {{{0, 1}, {kIdentity, lifted}}},
                         .clips = {{.channels = {turning(0, {0, 60}), turning(1, {-70, 50, 20})}}}},
                        before_wall());
}

TEST(MeanOfStills, AMorphedModelUnderATriangleShutter) {
  Mesh mesh = globe(12, 6);
  MorphTarget& target = mesh.morph_targets.emplace_back();
  for (const auto& [x, y, z] : mesh.positions) {
    target.positions.push_back({x + y, 0, 0});
    target.normals.push_back({-x / 2, -x / 2, 0});
  }
  Node body = node_of(mesh);
  body.morph_weights = {0};
  const Channel weights{.property = Animated::kMorphWeights, .times = {0, 0.4f, 1}, .values = {-0.5f, 1, 0}};
  expect_mean_of_stills({.nodes = {body}, .clips = {{.channels = {weights}}}}, before_wall(), ShutterCurve::kTriangle);
}

TEST(MeanOfStills, AMirroredModelWhoseChildJumpsWhileItsParentTurns) {
  Node child = node_of(globe(12, 6));
  child.parent = 0;
  const Channel jump{
      .node = 1, .interpolation = Interpolation::kStep, .times = {0, 0.37f}, .values = {1.5f, 0, 0, 0, 1, 0}};
  expect_mean_of_stills({.nodes = {{}, child}, .clips = {{.channels = {turning(0, {0, 150}), jump}}}}, before_wall(-1));
}

TEST(MeanOfStills, InstancesOnACubicPath) {
  Node flock = node_of(globe(12, 6));
  flock.instances = {{.translation = {-1, 1, 0}, .scale = {0.6, 0.6, 0.6}},
                     {.translation = {1, -1, 0}, .scale = {-1, 0.5, 1}}};
  const Channel swerve{.interpolation = Interpolation::kCubic,
                       .times = {0, 1},
                       .values = {0, 0, 0, -1, 0, 0, 0, 6, 0, 0, 6, 0, 1, 0, 0, 0, 0, 0}};
  expect_mean_of_stills({.nodes = {flock}, .clips = {{.channels = {swerve}}}}, before_wall());
}

TEST(MeanOfStills, AShapeThatTumblesAndGrows) {
  Scene scene = stage_for_motion("object = [{ shape = 'box', position = [0, 0, 0.6], material = 'white' }]");
  scene.objects[0].placement.keys = {{.time = 0, .rotate = Double3{0, 0, 0}, .scale = Double3{0.3, 0.3, 0.3}},
                                     {.time = 1, .rotate = Double3{90, 40, 200}, .scale = Double3{1.4, 0.4, 0.5}}};
  expect_mean_of_stills(scene);
}

TEST(MeanOfStills, ASpotThatSwings) {
  expect_mean_of_stills(stage_for_motion(R"(
    object = [{ shape = "sphere", radius = 0.2, position = [0, 0, 0.4], material = "white" }]
    light = [{ type = "spot", cone = [10, 25], position = [0, 0, 2], rotate = [0, -30, 0], spin = [0, 60, 0] }])"));
}

TEST(MeanOfStills, ACameraThatTravelsAndRolls) {
  Scene scene =
      stage_for_motion("object = [{ shape = 'box', size = 0.6, position = [0.3, 0, 0.3], material = 'white' }]");
  scene.camera.projection = Projection::kPerspective;
  scene.camera.view_width.reset();
  scene.camera.placement = {.position = {-0.5, 0, 3}, .velocity = {1, 0, -0.5}, .spin = {0, 0, 100}};
  expect_mean_of_stills(scene);
}

TEST(MeanOfStills, AnEmissiveBallOverAPostWithItsLightAndShadow) {
  Scene scene = stage_for_motion(R"(
    object = [{ shape = "sphere", radius = 0.3, position = [-1, 0.3, 0.8], velocity = [2, 0, 0], material = "glow" },
              { shape = "cylinder", radius = 0.15, height = 0.8, rotate = [90, 0, 0], material = "white" }])");
  scene.lights.clear();
  expect_mean_of_stills(scene);

  // From under the ball, its streak does not outshine the wall.
  scene.camera.placement->position = {0, 0, 0.45};
  expect_mean_of_stills(scene);
}

/// Bit for bit, although a Renderer keeps what does not move from frame to frame.
void expect_frames_as_if_alone(const Scene& scene) {
  Renderer sequence{scene};
  Image last;
  for (const int frame : frame_numbers(scene.settings)) {
    const Image image = sequence.render(frame).color;
    EXPECT_TRUE(image.pixels == Renderer{scene}.render(frame).color.pixels) << "frame " << frame;
    EXPECT_FALSE(image.pixels == last.pixels) << "frame " << frame;
    last = image;
  }
}

Scene still_and_moving_meshes() {
  Scene scene = scene_of("render.samples = 8", kSquare);
  const auto texel = [](int column, int) { return Color{1, column == 1 ? 9.f : 0.2f, 1}; };
  scene.environment = Environment{.map = bitmap_of({4, 2}, texel)};
  add_mesh(scene, globe(12, 6), "white", {.scale = {0.4, 0.4, 0.4}, .position = {0.5, 0, 0}});
  add_mesh(scene, card({-0.9f, -0.3f}, {-0.3f, 0.3f}), "white",
           {.keys = {{.time = 0.05, .position = Double3{0, 0, 0}}, {.time = 0.1, .position = Double3{0, 0.5, 0}}}});
  return scene;
}

TEST(Sequence, EachFrameEqualsThatFrameAlone) {
  Scene scene = still_and_moving_meshes();
  scene.settings.frames = {1, 3};
  expect_frames_as_if_alone(scene);
}

TEST(Sequence, EachFrameOfATurntableEqualsThatFrameAlone) {
  Scene scene = still_and_moving_meshes();
  scene.settings.turntable = 3;
  expect_frames_as_if_alone(scene);
}

TEST(Sequence, AFrameIsTheStillAtItsTimeWithHalfAFrameOfBlur) {
  Scene sequence = still_and_moving_meshes();
  sequence.settings.samples = 32;
  Scene still = sequence;
  sequence.settings.frames = {2, 2};
  still.settings.at = 2.0 / 24;
  still.camera.shutter = {0, 1.0 / 48};
  EXPECT_TRUE(agree(measure(sequence), measure(still)));
}

}  // namespace
}  // namespace sfumato::test
