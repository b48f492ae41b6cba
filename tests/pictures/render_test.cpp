// Where the rays go, when a render ends, and what does not depend on how it is run.
#include <algorithm>
#include <cmath>

#include "pictures/scenes.hpp"
#include "sfumato/compare.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {
namespace {

constexpr Size kLarge{64, 64};
constexpr double kPixel = 2.0 / kLarge.width;

/// A red patch of noise draws the samples away from whatever green thing is added.
Scene adaptive_scene() {
  Scene scene = scene_of(R"(
    material.red = { color = 0, specular = 0, emission = [1, 0, 0], opacity = 0.5 }
    object = [{ shape = "plane", size = [0.4, 2], position = [0.8, 0, 0], rotate = [90, 0, 0], material = "red" }]
    render.samples = 64)",
                         kLarge);
  scene.settings.adaptive = Adaptive::kAuto;
  return scene;
}

/// Samples that steer later ones also count toward their own pixel, which darkens rare light a little.
constexpr double kBiasOfSteering = 0.02;

TEST(Adaptive, AFaintObjectThatJustTouchesATilesCornerIsWhole) {
  Scene scene = adaptive_scene();
  scene.materials["glow"].emission.factor = {0, 0.02f, 0};
  constexpr auto kTip = static_cast<float>(0.4 * kPixel);
  add_mesh(scene, card({-0.25f, kTip}, {-0.25f, kTip}), "glow");
  EXPECT_TRUE(
      shows(scene, [](double x, double y) { return std::min(x, y) > -0.25 && std::max(x, y) < kTip ? 0.02 : 0; }));
}

TEST(Adaptive, AWireATenthOfAPixelWideIsWholeAndKeepsItsEnergy) {
  Scene scene = adaptive_scene();
  scene.settings.samples = 128;
  constexpr auto kHalf = static_cast<float>(0.05 * kPixel);
  add_mesh(scene, card({-kHalf, kHalf}, {-4, 4}), "glow", {.rotate = {0, 0, 11}});
  EXPECT_TRUE(agree(pooled(measure(scene)), exactly({1, 1}, even(kHalf / std::cos(11 * kDegree))), kBiasOfSteering));

  const std::vector<Float4> pixels = render(scene).color.pixels;
  for (auto row = pixels.begin(); row != pixels.end(); row += kLarge.width) {
    EXPECT_TRUE(std::any_of(row, row + kLarge.width, [](const Float4& pixel) { return pixel[kGreen] > 0; }));
  }
}

TEST(Adaptive, AlphaIsDividedByItsOwnPixelsCount) {
  Scene scene = adaptive_scene();
  scene.settings.transparent = true;
  scene.settings.size = kSquare;
  add_mesh(scene, card({-0.7f, 0.1f}, {-2, 2}), "glow");
  const Profile coverage = [](double x, double) { return x > 0.6 ? 0.5 : x > -0.7 && x < 0.1; };
  EXPECT_TRUE(agree(measure(scene, kAlpha), exactly(kSquare, coverage)));

  const Frame frame = render(scene);
  EXPECT_GT(std::ranges::max(frame.samples), 2 * std::ranges::min(frame.samples));
  EXPECT_NEAR(static_cast<double>(frame.statistics.camera_rays), 64 * 256, 256);
}

TEST(Adaptive, ASoftShadowUnderALooseTargetHasNoSeamsOrBlocks) {
  // A sun's penumbra is the same in every row, so a seam or a block makes one row stand out.
  Scene scene = soft_shadow({128, 64});
  scene.lights = {{{.type = LightType::kSun, .strength = 2, .angle = 80}}};
  scene.settings.samples = 512;
  const Image truth = render(scene).color;
  scene.settings.adaptive = Adaptive::kAuto;
  scene.settings.samples.reset();
  scene.settings.noise = 0.02;

  std::vector<double> row_samples(64), row_errors(64), column_samples(128);
  for (scene.settings.seed = 1; scene.settings.seed <= 8; ++scene.settings.seed) {
    const Frame frame = render(scene);
    for (std::size_t i = 0; i < frame.samples.size(); ++i) {
      row_samples[i / 128] += frame.samples[i];
      column_samples[i % 128] += frame.samples[i];
      row_errors[i / 128] += square(frame.color.pixels[i][kGreen] - truth.pixels[i][kGreen]);
    }
  }
  EXPECT_LT(std::ranges::max(row_samples), 1.25 * std::ranges::min(row_samples));
  EXPECT_LT(std::ranges::max(row_errors), 2 * std::ranges::min(row_errors));
  for (std::size_t x = 1; x < column_samples.size(); ++x) {
    EXPECT_LT(std::abs(std::log2(column_samples[x] / column_samples[x - 1])), 1) << "column " << x;
  }
}

TEST(EnvironmentMap, ASunOfOneTexelGivesSmoothLightAndNegativeTexelsNone) {
  for (const int rows : {64, 1024}) {
    const int sun_column = rows / 8, sun_row = rows * 3 / 8;
    const auto texel = [&](int column, int row) {
      return Color{0, column == sun_column && row == sun_row ? 1e5f : column > rows && row % 2 == 0 ? -5 : 0, 0};
    };
    Scene scene = wall_in("render.samples = 16", kLarge);
    scene.environment = Environment{.map = bitmap_of({2 * rows, rows}, texel)};
    const double step = kPi / rows, sine = std::sin((sun_row + 0.5) * step);
    const double expected = 1e5 * square(step) * sine * (sine * std::cos((sun_column + 0.5) * step)) / kPi;
    double squared_error = 0;
    for (const Float4& pixel : render(scene).color.pixels) squared_error += square(pixel[kGreen] / expected - 1);
    EXPECT_LT(std::sqrt(squared_error / (64 * 64)), 0.05) << rows << " rows";

    scene.objects.clear();
    scene.camera = {.placement = Placement{}, .projection = Projection::kPanorama};
    EXPECT_TRUE(is_finite_and_not_negative(render(scene).color));
  }
}

TEST(EnvironmentMap, ASmallSunInAUniformMapGivesTheSumOfBoth) {
  Scene scene = wall_in("", {4, 1});
  const auto texel = [](int column, int row) { return Color{0, column == 0 && row == 32 ? 1001.f : 1, 0}; };
  scene.environment = Environment{.map = bitmap_of({128, 64}, texel)};  // the sun is on the seam, square to the wall
  EXPECT_TRUE(shows(scene, even(1 + 1000 * square(kPi / 64) / kPi)));
}

/// Its sides cut columns 4 and 11, short of the first's centre and past the second's.
Scene band_for_edges() {
  Scene scene = scene_of("render.samples = 16", kSquare);
  add_mesh(scene, card({-0.47f, 0.47f}, {-2, 2}), "glow");
  scene.settings.adaptive = Adaptive::kEdges;
  return scene;
}

/// Marked pixels hold the very samples of a full render, and the rest what their centres see.
void expect_supersampled(Scene scene, const std::vector<int>& columns) {
  const Frame frame = render(scene);
  scene.settings.adaptive = Adaptive::kOff;
  scene.settings.mask.reset();
  const Frame full = render(scene);
  for (int i = 0; i < 256; ++i) {
    const bool marked = std::ranges::count(columns, i % 16) > 0;
    const float centre = i % 16 >= 4 && i % 16 <= 11 ? 1 : 0;
    ASSERT_EQ(frame.edges[i], marked) << "pixel " << i;
    ASSERT_EQ(frame.color.pixels[i][kGreen], marked ? full.color.pixels[i][kGreen] : centre) << "pixel " << i;
  }
  EXPECT_EQ(frame.statistics.camera_rays, 256 + 16 * 16 * columns.size());
  EXPECT_EQ(frame.statistics.supersampling_rays, 256 * 16);
  EXPECT_EQ(full.statistics.camera_rays, 256 * 16);
}

TEST(EdgeMap, MarksBothSidesOfAStepAndSpendsRaysOnlyThere) { expect_supersampled(band_for_edges(), {3, 4, 11, 12}); }

TEST(EdgeMap, IgnoresAStepBelowTheThreshold) {
  Scene scene = band_for_edges();
  scene.environment = Environment{.color = {0.95f, 0.95f, 0.95f}};
  scene.settings.tonemap = Tonemap::kNone;  // the step is then 0.022
  EXPECT_EQ(render(scene).statistics.camera_rays, 256);
  scene.settings.edge_threshold = 0.02f;
  EXPECT_EQ(render(scene).statistics.camera_rays, 256 + 16 * 16 * 4);
}

TEST(EdgeMap, AMaskTakesItsPlace) {
  Image mask{kSquare, std::vector<Float4>(256, {0, 0, 0, 1})};
  for (int row = 0; row < 16; ++row) mask.pixels[16 * row + 4] = mask.pixels[16 * row + 7] = {1, 1, 1, 1};
  const Scratch folder;
  write_image(folder / "mask.png", mask, kPlainDisplay);
  Scene scene = band_for_edges();
  scene.settings.mask = folder / "mask.png";
  expect_supersampled(scene, {4, 7});
}

/// Glass, gloss, a mesh, motion, a lens and two kinds of light.
Scene busy_scene(Size size) {
  Scene scene = scene_of(R"(
    camera = { position = [0, 1, 4], look_at = [0, 0.4, 0], f_stop = 0.5, shutter = [0, 1] }
    environment.color = 0.2
    material.frost = { color = 1, transmission = 1, roughness = 0.3 }
    material.floor = { color = { checker = [0.2, 0.7], scale = 8 }, roughness = 0.3 }
    light = [{ type = "rectangle", size = 2, position = [-2, 3, 1], look_at = [0, 0, 0], strength = 5 }]
    object = [{ shape = "plane", size = 8, material = "floor" },
              { shape = "sphere", radius = 0.5, position = [0.6, 0.5, 0], material = "frost" }])",
                         size);
  add_mesh(scene, globe(12, 6), "white",
           {.scale = {0.4, 0.4, 0.4}, .position = {-0.8, 0.4, 0}, .velocity = {0.3, 0, 0}});
  return scene;
}

TEST(Budget, ANoiseTargetEndsTheRenderAtAboutThatError) {
  Scene scene = busy_scene({48, 32});
  scene.settings.samples = 1024;
  scene.settings.seed = 1;
  const Frame truth = render(scene);
  scene.settings.samples.reset();
  scene.settings.seed = 2;
  for (const Adaptive adaptive : {Adaptive::kAuto, Adaptive::kOff}) {
    for (const double target : {0.03, 0.015}) {
      scene.settings.adaptive = adaptive;
      scene.settings.noise = target;
      const Frame frame = render(scene);
      EXPECT_LT(frame.statistics.noise.value(), 1.05 * target);
      EXPECT_NEAR(compare(frame.color, truth.color, frame.display).rms, target, 0.3 * target);
    }
  }
}

TEST(Budget, TheFirstOneReachedEndsTheRenderWithAWholePicture) {
  for (const Adaptive adaptive : {Adaptive::kAuto, Adaptive::kOff}) {
    Scene scene = busy_scene(kLarge);
    scene.settings.adaptive = adaptive;
    scene.settings.noise = 1e-6;
    scene.settings.samples = 20;
    EXPECT_NEAR(static_cast<double>(render(scene).statistics.camera_rays) / (64 * 64), 20, 0.1);

    scene.settings.samples = 1e6;
    for (const double seconds : {1e-6, 0.05}) {
      scene.settings.time = seconds;
      const Frame frame = render(scene);
      EXPECT_TRUE(frame.complete);
      EXPECT_GE(std::ranges::min(frame.samples), 1);
      EXPECT_LT(std::ranges::max(frame.samples), 1e5);
    }
  }
}

TEST(Monitor, SeesProgressRiseAndCanStopTheRender) {
  Scene scene = busy_scene(kLarge);
  scene.settings.adaptive = Adaptive::kAuto;
  scene.settings.samples = 256;
  std::vector<double> progress;
  const Frame frame = render(scene, {.on_progress = [&](double done) { return progress.emplace_back(done) < 0.2; }});
  EXPECT_FALSE(frame.complete);
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_EQ(std::ranges::count_if(progress, [](double done) { return done >= 0.2; }), 1);
  EXPECT_GE(frame.statistics.camera_rays, 0.2 * 256 * 64 * 64);
  EXPECT_LT(frame.statistics.camera_rays, 256 * 64 * 64);
  EXPECT_TRUE(is_finite_and_not_negative(frame.color));
}

TEST(Repeatable, PixelsDependOnTheSeedAndNotOnTheThreads) {
  for (const Adaptive adaptive : {Adaptive::kAuto, Adaptive::kEdges, Adaptive::kOff}) {
    Scene scene = busy_scene({61, 37});
    scene.settings.adaptive = adaptive;
    scene.settings.samples = 24;
    const auto pixels = [&](int threads, std::uint32_t seed) {
      scene.settings.threads = threads;
      scene.settings.seed = seed;
      return render(scene).color.pixels;
    };
    const std::vector<Float4> alone = pixels(1, 3);
    for (const int threads : {2, 7}) EXPECT_TRUE(pixels(threads, 3) == alone) << threads << " threads";
    EXPECT_FALSE(pixels(1, 4) == alone);
  }
}

/// Forces an instruction set while it lives.
class ForcedIsa {
 public:
  explicit ForcedIsa(const char* name) { setenv(kVariable, name, 1); }
  ~ForcedIsa() { setenv(kVariable, before_.c_str(), 1); }

 private:
  static constexpr const char* kVariable = "SFUMATO_ISA";
  std::string before_ = std::getenv(kVariable) != nullptr ? std::getenv(kVariable) : "";
};

TEST(Repeatable, EveryUsableInstructionSetGivesTheSamePicture) {
  Scene scene = busy_scene({12, 8});
  scene.settings.samples = 128;
  std::vector<Estimate> pictures;
  for (const char* name : {"sse4", "avx2", "avx512", "neon"}) {
    const ForcedIsa forced{name};
    if (fails_with("cannot run here", [&] { EXPECT_EQ(render(scene).statistics.isa, name); })) continue;
    pictures.push_back(measure(scene));
    EXPECT_TRUE(agree(pictures.back(), pictures.front())) << name;
  }
  if (pictures.size() < 2) GTEST_SKIP() << "only one instruction set runs here";
}

Scene ball_in_grey_sky() {
  return scene_of("environment.color = 0.5\nobject = [{ shape = 'sphere', radius = 0.7, material = 'white' }]",
                  kSquare);
}

Profile ball_and_around(double ball, double around) {
  return [=](double x, double y) { return std::hypot(x, y) < 0.7 ? ball : around; };
}

TEST(Backdrop, ATransparentEnvironmentLightsTheSceneAndLeavesPremultipliedCoverage) {
  Scene scene = ball_in_grey_sky();
  scene.settings.transparent = true;
  EXPECT_TRUE(shows(scene, ball_and_around(0.5, 0)));
  EXPECT_TRUE(agree(measure(scene, kAlpha), exactly(kSquare, ball_and_around(1, 0))));
}

TEST(Backdrop, ABackgroundIsSeenInPlaceOfTheEnvironmentAndGivesNoLight) {
  Scene scene = ball_in_grey_sky();
  scene.settings.background = Color{0, 0.9f, 0};
  scene.settings.tonemap = Tonemap::kNone;
  EXPECT_TRUE(shows(scene, ball_and_around(0.5, 0.9)));
  EXPECT_TRUE(agree(measure(scene, kAlpha), exactly(kSquare, even(1))));
}

TEST(ShadowCatcher, IsAsOpaqueAsTheFractionOfLightThatIsBlocked) {
  Scene scene = soft_shadow();
  scene.objects.back().shadow_catcher = true;
  scene.settings.transparent = true;
  const Profile blocked = [](double x, double y) {
    return 1 - soft_shadow_of_lamp(1)(x, y) / (10 * under_rectangle({-0.5, 0.5}, {-0.5, 0.5}, 2)(x, y));
  };
  EXPECT_TRUE(agree(measure(scene, kAlpha), exactly(kStrip, blocked)));
  EXPECT_TRUE(is_black(scene));
}

TEST(ShadowCatcher, DarkensTheEnvironmentBehindItByWhatOccludesItFromAbove) {
  Scene scene = wall_in(R"(
    environment.color = 0.5
    object = [{ shape = "plane", position = [0, 0, 0.5], rotate = [90, 0, 0], material = "black" }])");
  scene.objects.back().shadow_catcher = true;
  EXPECT_TRUE(shows(
      scene, [](double x, double y) { return 0.5 * (1 - under_rectangle({-0.5, 0.5}, {-0.5, 0.5}, 0.5)(x, y)); }));
}

TEST(Denoiser, CanBeStoppedAndThenUsedAgain) {
  Scene scene = busy_scene(kLarge);
  scene.settings.samples = 4;
  scene.settings.denoise = true;
  bool carry_on = false;
  Renderer renderer{scene, {.while_denoising = [&] { return carry_on; }}};
  const Frame stopped = renderer.render(0);
  carry_on = true;
  const Frame whole = renderer.render(0);
  if (stopped.complete && !whole.statistics.denoised) GTEST_SKIP() << "this build has no denoiser";
  EXPECT_FALSE(stopped.complete || stopped.statistics.denoised);
  EXPECT_EQ(whole.color.pixels, render(scene).color.pixels);
  EXPECT_NE(whole.color.pixels, stopped.color.pixels);
}

TEST(Denoiser, BringsAPictureCloserToTheTruth) {
  Scene scene = soft_shadow(kLarge);
  scene.settings.samples = 256;
  const Image truth = render(scene).color;
  scene.settings.samples = 4;
  const Image noisy = render(scene).color;
  scene.settings.denoise = true;
  const Frame frame = render(scene, {.on_warning = [](const Diagnostic&) {}});
  if (!frame.statistics.denoised) GTEST_SKIP() << "this build has no denoiser";
  EXPECT_LT(compare(frame.color, truth).rms, compare(noisy, truth).rms / 2);
  EXPECT_NEAR(compare(frame.color, truth).mean_ratio, 1, 0.03);
}

}  // namespace
}  // namespace sfumato::test
