#include <algorithm>
#include <random>

#include "passes/scenes.hpp"

namespace sfumato::test {
namespace {

using enum Pass;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr std::size_t kMiddle = 15 * 50 + 25;  // its centre is half a pixel right of the axis, and half down

const std::set<Pass> kAll{kDepth, kDistance, kNormal, kAlbedo, kId, kFlow, kMotion, kSharp, kNoisy, kSamples};

/// A red card at 1 m that slides and is out of focus, before a wall at 5 m that leaves some of the environment in
/// sight.
Scene card_before_wall() {
  Scene scene = plain_scene(kAll);
  scene.settings.samples = 16;
  scene.camera.shutter = {-0.5, 0.5};
  scene.camera.f_stop = 0.5;
  scene.camera.focus_distance = 5;
  scene.materials["red"].color = {{0.7f, 0.1f, 0.2f}};
  scene.objects = {{"card",
                    Shape{ShapeType::kPlane, {0.4, 1, 0.2}},
                    {.rotate = {90, 0, 0}, .position = {0, 0, -1}, .velocity = {0.1, 0.04, 0}},
                    "red"},
                   {"wall", Shape{ShapeType::kPlane, {4, 1, 9}}, {.rotate = {-90, 0, 0}, .position = {0, 0, -5}}}};
  return scene;
}

TEST(Aovs, BelongToOneSurfaceWhateverTheBlurAndTheSamples) {
  const Frame frame = render(card_before_wall());
  ASSERT_EQ(frame.id_names, (std::vector<std::string>{"sky", "card", "wall"}));
  EXPECT_LT(std::ranges::min(frame[kSamples].integers()), std::ranges::max(frame[kSamples].integers()));
  for (std::size_t pixel = 0; pixel < frame.color.pixels.size(); ++pixel) {
    const double x = (pixel % 50 - 24.5) / 50, y = (std::floor(pixel / 50.0) - 14.5) / 50;
    const std::uint32_t id = std::abs(x) < 0.2 && std::abs(y) < 0.1 ? 1 : std::abs(x) < 0.4 ? 2 : 0;
    ASSERT_EQ(frame[kId].integers()[pixel], id) << pixel;
    const float depth = std::array{kInfinity, 1.f, 5.f}[id];
    EXPECT_FLOAT_EQ(frame[kDepth].floats()[pixel], depth);
    EXPECT_FLOAT_EQ(frame[kDistance].floats()[pixel], depth * std::hypot(x, y, 1.0));
    EXPECT_FLOAT_EQ(frame[kNormal].floats()[3 * pixel + 2], id == 0 ? 0 : 1);
    EXPECT_EQ(frame[kAlbedo].floats()[3 * pixel], (std::array{0.f, 0.7f, 0.8f}[id]));
    EXPECT_NEAR(frame[kFlow].floats()[2 * pixel], id == 1 ? 5 : 0, id == 1 ? 1e-4 : 0);
    EXPECT_NEAR(frame[kFlow].floats()[2 * pixel + 1], id == 1 ? -2 : 0, id == 1 ? 1e-4 : 0);
  }
}

TEST(Passes, SharpIsThePictureWithoutMotionAndDefocusAndAlphaIsEachPixelsOwn) {
  Scene scene = card_before_wall();
  scene.settings.transparent = true;
  scene.settings.filter = Filter::kBox;
  scene.materials["red"].unlit = true;
  const Frame frame = render(scene);
  int blurred = 0;
  for (std::size_t pixel = 0; pixel < frame.color.pixels.size(); ++pixel) {
    // Every edge lies between two pixels.
    const std::uint32_t id = frame[kId].integers()[pixel];
    const float* sharp = &frame[kSharp].floats()[4 * pixel];
    EXPECT_FLOAT_EQ(sharp[3], id == 0 ? 0 : 1);
    EXPECT_EQ(std::abs(sharp[1] - 0.1f) < 1e-5f, id == 1);
    EXPECT_EQ(frame[kNoisy].floats()[4 * pixel], frame.color.pixels[pixel][0]);
    blurred += id == 1 && frame.color.pixels[pixel][1] > 0.15f;
  }
  EXPECT_GT(blurred, 20);
  scene.settings.passes = {};
  EXPECT_EQ(render(scene).color.pixels, frame.color.pixels);
  EXPECT_TRUE(fails_with("no pass 'depth'", [&] { return render(scene)[kDepth]; }));
}

TEST(Aovs, StopAtWhatIsAtLeastHalfOpaque) {
  Scene scene = plain_scene({kDepth});
  scene.objects = {object_of("veil", model_of(sheet(1), {.opacity = {0.4f}}), {.position = {0, 0, -1}}),
                   object_of("gauze", model_of(sheet(1), {.opacity = {0.6f}}), {.position = {0, 0, -1.5}})};
  const Frame frame = render(scene);
  for (const float depth : frame[kDepth].floats()) EXPECT_NEAR(depth, 1.5, 1e-5);
}

TEST(Aovs, OrthographicDepthIsFromTheCameraHoweverFar) {
  Scene scene = plain_scene({kDepth});
  scene.camera.projection = Projection::kOrthographic;
  scene.camera.view_width = 1;
  scene.objects = {{"box", Shape{ShapeType::kBox}, {.position = {0, 0, -1000}}}};
  EXPECT_FLOAT_EQ(render(scene)[kDepth].floats()[0], 999);
}

TEST(Ids, NameEachNodeAndInstanceAndHoldWhenOneVanishes) {
  Model model = model_of(sheet(1));
  model.nodes.push_back(model.nodes[0]);
  model.nodes[0].name = "gone";
  model.nodes[0].transform.scale = {0, 0, 0};
  model.nodes[1].name = "leaf";
  model.nodes[1].instances = {{.translation = {9, 0, 0}}, {}};
  Scene scene = plain_scene({kId});
  scene.objects = {{.placement = {.position = {0, 0, 9}}},
                   {.placement = {.position = {0, 0, 9}}},
                   object_of("tree", model, {.position = {0, 0, -3}})};
  const Frame frame = render(scene);
  EXPECT_EQ(frame.id_names,
            (std::vector<std::string>{"sky", "sphere", "sphere #2", "tree/gone", "tree/leaf[0]", "tree/leaf[1]"}));
  EXPECT_EQ(frame[kId].integers()[kMiddle], 5);
}

/// Red and green, between the pixels' centres, which are at whole numbers.
Double2 bilinear(const Image& image, double x, double y) {
  Double2 sum{};
  for (const int row : {int(y), int(y) + 1}) {
    for (const int column : {int(x), int(x) + 1}) {
      const Float4& pixel = image.pixels.at(row * image.size.width + column);
      for (const int i : {0, 1}) sum[i] += pixel[i] * (1 - std::abs(x - column)) * (1 - std::abs(y - row));
    }
  }
  return sum;
}

TEST(Flow, WarpsTheStillAtOpenToTheStillAtCloseForASkinUnderAMovingCamera) {
  Scene scene = plain_scene({kFlow, kMotion, kAlbedo});
  scene.settings.size = {160, 120};
  scene.settings.without = {Effect::kAntialias};
  scene.camera = {.placement = Placement{.velocity = {0.3, 0.1, -0.3}, .spin = {1, 3, -4}},
                  .shutter = Double2{0.2, 0.7},
                  .intrinsics = Double4{130, 112, 71.3, 62.6},
                  .distortion = Distortion{-0.2, 0.1, 0.004, -0.006, 0}};
  scene.objects = {object_of("sheet", bending_sheet({.color = {{1, 1, 1}}, .unlit = true}),
                             {.position = {0, 0, -3}, .spin = {0, 20, 0}})};
  const Frame frame = render(scene);
  const auto still_at = [&](double time) {
    scene.camera.shutter = {time, time};
    return render(scene).color;
  };
  const Image open = still_at(0.2), close = still_at(0.7);

  const auto is_inner = [&](int x, int y) {
    return std::ranges::all_of(std::array{-483, -477, 477, 483},
                               [&](int step) { return frame[kAlbedo].floats()[3 * (y * 160 + x + step)] > 0; });
  };
  const auto difference = [](const Double2& a, const Double2& b) { return std::hypot(a[0] - b[0], a[1] - b[1]); };
  double worst = 0, worst_if_short = 0;
  int count = 0;
  for (int y = 12; y < 108; ++y) {
    for (int x = 12; x < 148; ++x) {
      if (!is_inner(x, y)) continue;
      const float* way = &frame[kMotion].floats()[4 * (y * 160 + x)];
      const float* flow = &frame[kFlow].floats()[2 * (y * 160 + x)];
      const Double2 before = bilinear(open, x + way[0], y + way[1]);
      const auto after = [&](double share) {
        return bilinear(close, x + way[0] + share * flow[0], y + way[1] + share * flow[1]);
      };
      worst = std::max(worst, difference(before, after(1)));
      worst_if_short = std::max(worst_if_short, difference(before, after(0.95)));
      ++count;
    }
  }
  EXPECT_GT(count, 4000);
  EXPECT_LT(worst, 0.005);  // the colours change by up to 0.04 a pixel
  EXPECT_GT(worst_if_short, 0.015);
}

TEST(Flow, FollowsEveryKindOfThingAsItTurnsAndSlides) {
  Model copies = model_of(sheet(1));
  copies.nodes[0].instances = {{.translation = {0.3, 0, 0}}, {.translation = {30, 0, 0}}};
  const Placement turning{.position = {0, 0, -4}, .velocity = {0.4, 0, 0}, .spin = {0, 0, 60}};
  const Mesh dot{.topology = Topology::kPoints, .indices = {0}, .positions = {{0, 0, 0}}, .radius = 1};
  const Mesh rod{.topology = Topology::kLines, .indices = {0, 1}, .positions = {{-1, 0, 0}, {1, 0, 0}}, .radius = 1};
  for (const Object& object : {Object{"ball", Shape{}, turning}, Object{"box", Shape{ShapeType::kBox}, turning},
                               object_of("mesh", model_of(sheet(2)), turning), object_of("copies", copies, turning),
                               object_of("dot", model_of(dot), turning), object_of("rod", model_of(rod), turning)}) {
    Scene scene = plain_scene({kFlow, kDepth});
    scene.camera.shutter = {-0.5, 0.5};
    scene.settings.without = {Effect::kMotion};
    scene.objects = {object};
    const Frame frame = render(scene);
    // A turn of 60 degrees has a chord as long as its radius.
    const std::size_t pixel = kMiddle + 5;
    EXPECT_NEAR(frame[kFlow].floats()[2 * pixel], 0.5 + 0.4 * 50 / frame[kDepth].floats()[pixel], 1e-3) << object.name;
    EXPECT_NEAR(frame[kFlow].floats()[2 * pixel + 1], -5.5, 1e-3) << object.name;
  }
}

TEST(Flow, TheEnvironmentMovesOnlyAsTheCameraTurns) {
  Scene scene = plain_scene({kFlow});
  scene.camera.shutter = {-0.5, 0.5};
  scene.camera.placement->velocity = {5, 0, 0};
  EXPECT_EQ(render(scene)[kFlow].floats(), std::vector<float>(2 * 50 * 30));
  scene.camera.placement->spin = {0, 36, 0};
  const double angle = std::atan(0.01), half = std::numbers::pi / 10;
  EXPECT_NEAR(render(scene)[kFlow].floats()[2 * kMiddle], 50 * (std::tan(angle + half) - std::tan(angle - half)), 1e-3);
  scene.camera.projection = Projection::kPanorama;
  const Frame frame = render(scene);
  for (int column = 0; column < 50; ++column) EXPECT_NEAR(frame[kFlow].floats()[2 * (500 + column)], 5, 1e-3);
}

TEST(OpenCV, MarkersLandWhereItProjectsThem) {
  // From cv2.projectPoints, of OpenCV 5.1.
  const std::vector<std::pair<Double3, Double2>> markers{
      {{-0.23, 0.07, -0.27}, {71.3435, 52.7039}},  {{-1.09, 2.51, 0.17}, {12.2382, 9.7419}},
      {{0.68, -0.93, 2.12}, {150.9916, 12.0452}},  {{-1.33, 1.02, -2.95}, {13.0261, 85.982}},
      {{1.15, -2.58, -0.13}, {147.5244, 84.7141}}, {{-0.22, -0.97, -0.03}, {100.4668, 68.2134}}};
  Scene scene = load(Scratch{}.write("scene.toml", R"(
    image = { size = [160, 96], transparent = true }
    render = { samples = 256, adaptive = "off", denoise = false }
    environment.color = 1
    [camera]
    intrinsics = [130, 112, 71.3, 52.6]
    distortion = [-0.27, 0.11, 0.004, -0.006, -0.02]
    rvec = [2.2, -0.7, 0.9]
    tvec = [0.3, -0.2, 4])"));
  for (const auto& marker : markers)
    scene.objects.push_back({"", Shape{.size = {0.1, 0.1, 0.1}}, {.position = marker.first}});
  const Image image = render(scene).color;
  for (const auto& [position, expected] : markers) {
    Double3 sums{};
    for (int y = int(expected[1]) - 6; y <= expected[1] + 6; ++y) {
      for (int x = int(expected[0]) - 6; x <= expected[0] + 6; ++x) {
        const double alpha = image.pixels[y * 160 + x][3];
        sums = {sums[0] + alpha * x, sums[1] + alpha * y, sums[2] + alpha};
      }
    }
    EXPECT_LT(std::hypot(sums[0] / sums[2] - expected[0], sums[1] / sums[2] - expected[1]), 0.05);
  }
}

TEST(OpenCV, AnyPoseComesOutAsItWentIn) {
  std::mt19937 random{1};
  std::uniform_real_distribution<double> part{-1.8, 1.8};
  std::vector<Double3> turns{{0, 0, 0}, {0, std::numbers::pi / 2, 0}, {3.14159, 0, 0}};
  while (turns.size() < 30) turns.push_back({part(random), part(random), part(random)});
  Scene scene = plain_scene();
  scene.camera.tvec = {1, -2, 3};
  for (const Double3& turn : turns) {
    scene.camera.rvec = turn;
    const Extrinsics pose = render(scene).calibration.pose;
    for (int i = 0; i < 3; ++i) {
      EXPECT_NEAR(pose.rvec[i], turn[i], 1e-9);
      EXPECT_NEAR(pose.tvec[i], (*scene.camera.tvec)[i], 1e-9);
    }
  }
}

TEST(OpenCV, AnOrdinaryCameraComesOutInItsTerms) {
  Scene scene = plain_scene();
  scene.camera.placement->velocity = {0, 2, 0};
  scene.camera.shutter = {0, 1};
  const Calibration calibration = render(scene).calibration;
  EXPECT_EQ(calibration.intrinsics, (Double4{50, 50, 24.5, 14.5}));
  EXPECT_EQ(calibration.pose.matrix, (Matrix{{{1, 0, 0, 0}, {0, -1, 0, 1}, {0, 0, -1, 0}}}));
  EXPECT_EQ(calibration.pose_at_open.tvec, (Double3{0, 0, 0}));
  EXPECT_EQ(calibration.pose_at_close.tvec, (Double3{0, 2, 0}));
}

TEST(OpenCV, ADistortionThatFoldsLeavesBlackCornersAndSaysSo) {
  Scene scene = plain_scene();
  scene.camera.distortion = {-0.6, 0, 0, 0, 0};  // it reaches a radius of 0.5, and the corners are at 0.58
  std::string warning;
  const Image image = render(scene, {.on_warning = [&](const Diagnostic& d) { warning = d.problem; }}).color;
  EXPECT_TRUE(warning.starts_with("the distortion folds"));
  EXPECT_EQ(image.pixels[0][0], 0);
  EXPECT_EQ(image.pixels[kMiddle + 20][0], 1);
}

TEST(OpenCV, RefusesWhatCannotBeMeant) {
  const auto refuses = [](std::string_view words, const Camera& camera, std::optional<Size> size = Size{4, 4}) {
    Scene scene = plain_scene();
    scene.camera = camera;
    scene.settings.size = size;
    return fails_with(words, [&] { render(scene); });
  };
  EXPECT_TRUE(refuses("fy", {.intrinsics = Double4{9, 0, 1, 1}}));
  EXPECT_TRUE(refuses("no size", {.intrinsics = Double4{9, 9, 1, 1}}, std::nullopt));
  EXPECT_TRUE(refuses("perspective", {.projection = Projection::kPanorama, .distortion = Distortion{}}));
  EXPECT_TRUE(refuses("both", {.placement = Placement{.position = {1, 0, 0}}, .tvec = Double3{}}));
}

}  // namespace
}  // namespace sfumato::test
