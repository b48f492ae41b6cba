#include <rapidcheck.h>

#include "scene/scenes.hpp"
#include "sfumato/render.hpp"
#include "support/work.hpp"

namespace sfumato::test {
namespace {

constexpr float kRootHalf = std::numbers::sqrt2_v<float> / 2;

Motion motion_of(const Placement& placement, Double2 shutter) {
  return Posed(scene_with({.placement = placement}, shutter)).posed_scene.shapes.at(0).motion;
}

Point on_circle(double degrees, double radius = 1) {
  return {radius * cos(radians(degrees)), radius * sin(radians(degrees)), 0};
}

/// A triangle that one channel drives.
Object animated(const Channel& channel) {
  Model model = model_with(triangle());
  model.clips = {{.channels = {channel}}};
  return object_of(model);
}

Transform pose_at(const Object& object, double time) {
  return Posed(scene_with(object, {time, time})).posed_scene.meshes.at(0).motion.at(0);
}

Point vertex_at_fraction(const PosedMesh& posed, std::size_t vertex, double fraction) {
  Motion track;
  for (const Deformation& step : posed.deformations) {
    track.push_back(Transform::translation(cast<double>(to_vec(step.positions[vertex]))));
  }
  return at_fraction(posed.motion, fraction).point(at_fraction(track, fraction).origin);
}

const Channel kQuarterTurn{
    .property = Animated::kRotation, .times = {0, 1}, .values = {0, 0, 0, 1, 0, 0, kRootHalf, kRootHalf}};

TEST(Placement, ScalesThenTurnsAboutXYAndZThenMoves) {
  const Motion motion = motion_of({.scale = {2, 3, 4}, .rotate = {90, 90, 90}, .position = {1, 0, 0}}, {0, 1});
  ASSERT_EQ(motion.size(), 1);
  // (2, 3, 4) -> (2, -4, 3) -> (3, -4, -2) -> (4, 3, -2)
  EXPECT_TRUE(is_near(motion[0].point({1, 1, 1}), {5, 3, -2}));
}

TEST(Placement, AimsAsOfTimeZeroAndTracksAKeyedTarget) {
  const Motion passing = motion_of({.position = {3, 0, 0}, .look_at = Double3{}, .velocity = {0, 0, 4}}, {1, 2});
  ASSERT_EQ(passing.size(), 2);
  EXPECT_TRUE(is_near(passing[1].point({0, 0, -1}), {2, 0, 8}));
  const Motion tracking = motion_of({.velocity = {3, 0, 0}, .keys = {{.look_at = Double3{0, 0, -4}}}}, {1, 1});
  EXPECT_TRUE(is_near(tracking[0].z, {0.6, 0, 0.8}));
}

TEST(Placement, KeepsWorldXWhenAimedAlongUp) {
  const Transform down = motion_of({.position = {0, 5, 0}, .look_at = Double3{}}, {0, 0})[0];
  EXPECT_TRUE(is_near(down.x, {1, 0, 0}));
  EXPECT_TRUE(is_near(down.y, {0, 0, -1}));
}

TEST(Placement, RunsEachValueBetweenItsOwnKeysAndHoldsItOutside) {
  const Placement keyed{.keys = {{.time = 1, .position = Double3{0, 0, 0}},
                                 {.time = 2, .scale = Double3{5, 5, 5}},
                                 {.time = 5, .position = Double3{8, 0, 0}}}};
  EXPECT_TRUE(is_near(motion_of(keyed, {2, 2})[0].origin, {2, 0, 0}));
  EXPECT_TRUE(is_near(motion_of(keyed, {0, 0})[0].point({1, 0, 0}), {5, 0, 0}));
  EXPECT_EQ(motion_of(keyed, {6, 7}).size(), 1);
}

TEST(Motion, CountsWholeTurnsInStepsOfAboutTwoDegrees) {
  for (const double sweep : {10, 270, 360, 720, 1080}) {
    const Placement keyed{.keys = {{.rotate = Double3{}}, {.time = 1, .rotate = Double3{0, 0, sweep}}}};
    for (const Motion& motion : {motion_of({.spin = {0, 0, sweep}}, {0, 1}), motion_of(keyed, {0, 1})}) {
      EXPECT_NEAR(sweep / (std::ssize(motion) - 1), 1.85, 0.25) << sweep;
      for (const double fraction : {0.1, 0.37, 0.5, 1.0}) {
        EXPECT_TRUE(is_near(at_fraction(motion, fraction).x, on_circle(sweep * fraction), 2e-4));
      }
    }
  }
}

TEST(Motion, FindsAnExcursionBetweenEqualEnds) {
  const Placement hop{.keys = {{.time = 0.4, .position = Double3{}},
                               {.time = 0.45, .position = Double3{0, 1, 0}},
                               {.time = 0.5, .position = Double3{}}}};
  EXPECT_TRUE(is_near(at_fraction(motion_of(hop, {0, 1}), 0.425).origin, {0, 0.5, 0}, 1e-3));
}

TEST(Motion, MatchesStillsWhateverTheKeysAndTheShutter) {
  EXPECT_TRUE(rc::check([] {
    const auto number = [](int most) {
      return *rc::gen::resize(100, rc::gen::inRange(-most * 100, most * 100)) / 100.0;
    };
    const auto triple = [&](int most) { return Double3{number(most), number(most), number(most)}; };
    Placement placement{.scale = {-1, 1, 1}, .velocity = triple(1), .spin = triple(90)};
    for (const double time : {-0.5, 0.0, 0.5}) placement.keys.push_back({time + number(1) / 5, triple(1), triple(40)});
    const Double2 shutter{number(1) / 4 - 0.3, number(1) / 4 + 0.3};
    const Motion motion = motion_of(placement, shutter);

    double error = 0;
    for (int i = 0; i < 20; ++i) {
      const double fraction = (i + 0.5) / 20;
      const double time = std::lerp(shutter[0], shutter[1], fraction);
      error += length(at_fraction(motion, fraction).point({1, 1, 1}) -
                      motion_of(placement, {time, time})[0].point({1, 1, 1}));
    }
    RC_ASSERT(error / 20 < 5e-3);
  }));
}

TEST(Animation, InterpolatesByStepLineAndCubic) {
  Channel channel{.times = {1, 3}, .values = {0, 0, 0, 4, 0, 0}};
  EXPECT_TRUE(is_near(pose_at(animated(channel), 1.5).origin, {1, 0, 0}));
  EXPECT_TRUE(is_near(pose_at(animated(channel), 9).origin, {4, 0, 0}));
  channel.interpolation = Interpolation::kStep;
  EXPECT_TRUE(is_near(pose_at(animated(channel), 2.9).origin, {0, 0, 0}));
  // x = t^3 has values 1 and 27, and slopes 3 and 27.
  channel.interpolation = Interpolation::kCubic;
  channel.values = {99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 0, 0};
  EXPECT_TRUE(is_near(pose_at(animated(channel), 1.5).origin, {3.375, 0, 0}));
}

TEST(Animation, TakesAStepInTheFrameThatItsKeyWasMeantFor) {
  const Channel channel{.interpolation = Interpolation::kStep, .times = {0, 1.f / 24}, .values = {0, 0, 0, 4, 0, 0}};
  Scene scene = scene_with(animated(channel), {0, 0.02});
  scene.settings.frames = {{0, 1}};
  EXPECT_EQ(Posed(scene, 1).posed_scene.meshes[0].motion, Motion{Transform::translation({4, 0, 0})});
}

TEST(Animation, TurnsTheShortWayWhenQuaternionsAlternateInSign) {
  Channel channel = kQuarterTurn;
  channel.values = {0, 0, 0, 1, 0, 0, -kRootHalf, -kRootHalf};
  EXPECT_TRUE(is_near(pose_at(animated(channel), 0.25).x, on_circle(22.5)));
}

TEST(Animation, KeepsTheRadiusOfAChildAndOfInstancesLampsAndCameras) {
  const Node child{.parent = 0,
                   .transform = {.translation = {2, 0, 0}},
                   .parts = {{triangle()}},
                   .instances = {{}, {.translation = {1, 0, 0}}},
                   .camera = FieldOfView{.height = 40},
                   .lamp = Lamp{}};
  Scene scene =
      scene_with(object_of({.nodes = {{}, child}, .materials = {{}}, .clips = {{"", {kQuarterTurn}}}}), {0, 1});
  scene.settings.camera = "0";
  const Posed result(scene);
  const PosedScene& posed_scene = result.posed_scene;
  for (const Motion& motion :
       {posed_scene.meshes.at(0).motion, posed_scene.lights.at(0).motion, posed_scene.camera.motion}) {
    EXPECT_TRUE(is_near(at_fraction(motion, 0.5).origin, on_circle(45, 2), 4e-4));
  }
  EXPECT_TRUE(is_near(at_fraction(posed_scene.meshes.at(1).motion, 0.5).origin, on_circle(45, 3), 6e-4));
}

TEST(Animation, GivesAPauseTheSameBitsInEveryFrame) {
  Channel channel = kQuarterTurn;
  channel.values = {0.1f, 0.2f, 0.3f, 0.927f, 0.1f, 0.2f, 0.3f, 0.927f};
  Scene scene = scene_with(animated(channel), {0, 0.02});
  scene.objects[0].placement.rotate = {10, 20, 30};
  scene.settings.frames = {{0, 30}};
  const Motion first = Posed(scene, 0).posed_scene.meshes[0].motion;
  EXPECT_EQ(first.size(), 1);
  for (const int frame : {7, 30}) EXPECT_EQ(Posed(scene, frame).posed_scene.meshes[0].motion, first);
}

TEST(Animation, PicksClipsAndVariantsByNameOrNumber) {
  Model model = model_with(triangle());
  model.clips = {{"rest", {{.times = {0}, .values = {1, 0, 0}}}}, {"run", {{.times = {0}, .values = {2, 0, 0}}}}};
  model.materials.push_back({.name = "velvet"});
  model.variants = {"plain", "plush"};
  model.nodes[0].parts[0].variant_materials = {{1, 1}};
  Scene scene = scene_with(object_of(model));
  EXPECT_EQ(Posed(scene).posed_scene.meshes[0].motion[0].origin.x, 1);
  scene.settings.clip = "1";
  scene.settings.variant = "plush";
  EXPECT_EQ(Posed(scene).posed_scene.meshes[0].motion[0].origin.x, 2);
  EXPECT_EQ(Posed(scene).posed_scene.meshes[0].appearance.material->name, "velvet");
  scene.objects[0].clip = "rest";
  EXPECT_EQ(Posed(scene).posed_scene.meshes[0].motion[0].origin.x, 1);
}

/// Its first vertex is at (1, 0, 0), grows to (2, 0, 0) by a morph, and hangs on a joint that turns a quarter.
Model limb() {
  const auto mesh = triangle();
  mesh->normals.assign(3, {1, 0, 0});
  mesh->tangents.assign(3, {0, 1, 0, -1});
  mesh->morph_targets = {{.positions = {{1, 0, 0}, {}, {}}}};
  mesh->joint_sets = {{{{0}, {1}}, {{0, 1}, {0.5f, 0.5f}}, {{1}, {1}}}};
  const Node skinned{.transform = {.translation = {9, 9, 9}}, .parts = {{mesh}}, .skin = 0};
  const Channel growth{.node = 2, .property = Animated::kMorphWeights, .times = {0, 1}, .values = {0, 1}};
  return {.nodes = {{}, {}, skinned},
          .materials = {{}},
          .skins = {{{0, 1}, {kIdentity, kIdentity}}},
          .clips = {{"", {kQuarterTurn, growth}}}};
}

TEST(Deformation, MorphsThenSkinsAlongTheTruePath) {
  const Posed result(scene_with(object_of(limb()), {0, 1}));
  const PosedMesh& posed = result.posed_scene.meshes.at(0);
  EXPECT_TRUE(is_near(vertex_at_fraction(posed, 0, 0.3), on_circle(27, 1.3), 1e-3));
  EXPECT_TRUE(is_near(vertex_at_fraction(posed, 1, 1), {-0.5, 0.5, 0}));
  const Deformation& last = posed.deformations.back();
  EXPECT_TRUE(is_near(cast<double>(to_vec(last.normals[0])), {0, 1, 0}));
  EXPECT_NEAR(last.tangents[0][0], -1, 1e-6);
  EXPECT_EQ(last.tangents[0][3], -1);
  EXPECT_EQ(Posed(scene_with(object_of(limb()), {2, 3})).posed_scene.meshes[0].deformations.size(), 1);
}

TEST(Deformation, StaysPreciseFarFromTheOrigin) {
  Model model = limb();
  model.nodes[0].transform.translation = model.nodes[1].transform.translation = {1e6, 0, 0};
  const Posed result(scene_with(object_of(model), {0.3, 0.3}));
  EXPECT_TRUE(is_near(vertex_at_fraction(result.posed_scene.meshes[0], 0, 0), Point{1e6, 0, 0} + on_circle(27, 1.3)));
}

TEST(PosedScene, LeavesOutWhatHasNoVolumeAndKeepsPlanesInvertible) {
  Scene scene = scene_with({.geometry = Shape{ShapeType::kPlane, {4, 0, 6}}});
  scene.objects.push_back({.placement = {.scale = {1, 0, 1}}});
  const Posed result(scene);
  ASSERT_EQ(result.posed_scene.shapes.size(), 1);
  EXPECT_TRUE(is_near(inverse(result.posed_scene.shapes[0].motion[0]).point({2, 0, 3}), {1, 0, 1}));
  EXPECT_EQ(result.posed_scene.shapes[0].appearance.material->roughness.factor, Material{}.roughness.factor);
}

TEST(Shutter, IsHalfAFrameInASequenceAndLongerWhenItRolls) {
  Scene scene = scene_with({.placement = {.velocity = {1, 0, 0}}});
  scene.camera.shutter.reset();
  scene.settings.fps = 10;
  scene.settings.frames = {{2, 4}};
  EXPECT_EQ(frame_numbers(scene.settings), (std::vector{2, 3, 4}));
  scene.camera.rolling_shutter = 0.15;
  const Posed rolling(scene, 3);
  EXPECT_NEAR(rolling.posed_scene.shapes[0].motion.at(0).origin.x, 0.3, 1e-12);
  EXPECT_NEAR(rolling.posed_scene.shapes[0].motion.at(1).origin.x, 0.5, 1e-12);
  EXPECT_NEAR(rolling.posed_scene.camera.rolling_share, 0.75, 1e-12);

  scene.settings.without = {Effect::kMotion};
  const Motion held = Posed(scene, 3).posed_scene.shapes[0].motion;
  ASSERT_EQ(held.size(), 1);
  EXPECT_NEAR(held[0].origin.x, 0.4, 1e-12);
}

TEST(Lens, FollowsFocalLengthFStopAndFocus) {
  Scene scene = scene_with({.name = "ball", .placement = {.position = {3, 0, 4}, .velocity = {0, 0, -2}}}, {0, 1});
  scene.camera.placement->look_at = {0, 0, 2};
  scene.camera.f_stop = 2;
  const PosedCamera camera = Posed(scene).posed_scene.camera;
  EXPECT_DOUBLE_EQ(camera.lens_radius, 0.0125);
  EXPECT_DOUBLE_EQ(camera.view_width, 0.72);
  EXPECT_DOUBLE_EQ(camera.focus_distance, 8);
  scene.camera.focus_on = "ball";
  EXPECT_DOUBLE_EQ(Posed(scene).posed_scene.camera.focus_distance, 7);
  scene.settings.without = {Effect::kDefocus};
  EXPECT_EQ(Posed(scene).posed_scene.camera.lens_radius, 0);
  scene.camera.projection = Projection::kOrthographic;
  EXPECT_DOUBLE_EQ(Posed(scene).posed_scene.camera.view_width, 0.72 * 8);
}

TEST(Chain, OfAnimatedNodesIsPosedInLinearStepsAndFollowedClosely) {
  constexpr double kTurn = 1e-3;  // radians about Z, of each node in a second
  const auto steps_for = [&](int count) {
    Model model = model_with(triangle());
    model.nodes.resize(count, model.nodes[0]);
    model.clips.emplace_back();
    for (int i = 0; i < count; ++i) {
      if (i > 0) model.nodes[i].parent = i - 1;
      const std::vector<float> turn{0, 0, 0, 1, 0, 0, float(std::sin(kTurn / 2)), float(std::cos(kTurn / 2))};
      model.clips[0].channels.push_back({.node = i, .property = Animated::kRotation, .times = {0, 1}, .values = turn});
    }
    const ResolvedScene resolved = stage(scene_with(object_of(model), {0, 0.1}));
    PosedScene posed_scene;
    const double steps = steps_of([&] { posed_scene = pose_scene(resolved.scene, 0); });
    const double angle = 0.037 * kTurn * count;
    EXPECT_TRUE(
        is_near(at_fraction(posed_scene.meshes.back().motion, 0.37).x, {std::cos(angle), std::sin(angle), 0}, 2e-4));
    return steps;
  };
  EXPECT_LT(steps_for(990), 3 * steps_for(495));
}

}  // namespace
}  // namespace sfumato::test
