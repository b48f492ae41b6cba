// The radiance cache, where caches fail. Its bias must stay well under the picture's noise.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "pictures/scenes.hpp"

namespace sfumato::test {
namespace {

constexpr Size kRoomPicture{96, 72};
constexpr double kSamplesToTrain = 100;

/// A closed room with a lamp behind a shade, so that nearly all its light is indirect.
Scene shaded_room(const std::string& more_objects = "", int bounces = 8) {
  Scene scene = scene_of(R"(
    camera = { position = [1.6, 0.3, 1.8], look_at = [-2, -0.8, -2], focal_length = 20, shutter = 1 }
    material.wall = { color = [0.8, 0.7, 0.6], specular = 0 }
    material.varnish = { color = 0.5, roughness = 0.15 }
    light = [{ type = "sphere", radius = 0.2, position = [0, 0.8, 0], strength = 12 }]
    object = [{ shape = "box", size = [4, 2.5, 4], material = "wall" },
              { shape = "box", size = [1.2, 0.02, 1.2], position = [0, 0.5, 0], material = "wall" },)" +
                             more_objects + "]",
                         kRoomPicture);
  scene.settings.bounces = bounces;
  scene.settings.adaptive = Adaptive::kAuto;
  scene.settings.samples = kSamplesToTrain;
  return scene;
}

Frame with_seed(Scene scene, std::uint32_t seed, Adaptive adaptive = Adaptive::kAuto) {
  scene.settings.seed = seed;
  scene.settings.adaptive = adaptive;
  return render(scene);
}

struct CacheErrors {
  double squared_bias, variance;  ///< Of a pixel.
  double plain_variance;          ///< Without the cache, at the same samples.
  double rays_over_plain;
};

/// Noise cancels in the product of two independent differences. Blocks of pixels leave less of it to cancel.
CacheErrors cache_errors(const Scene& scene, const Scene& reference) {
  constexpr int kBlock = 6;
  const std::array cached{with_seed(scene, 1), with_seed(scene, 2)};
  const std::array plain{with_seed(reference, 3, Adaptive::kOff), with_seed(reference, 4, Adaptive::kOff)};
  const auto [width, height] = kRoomPicture;
  const double pixels = width * height;
  CacheErrors errors{0, 0, 0, double(cached[0].statistics.rays) / double(plain[0].statistics.rays)};
  std::vector<std::array<double, 2>> blocks(width * height / (kBlock * kBlock));
  for (int i = 0; i < width * height; ++i) {
    const auto green = [&](const Frame& frame) { return double{frame.color.pixels[i][kGreen]}; };
    errors.variance += square(green(cached[0]) - green(cached[1])) / (2 * pixels);
    errors.plain_variance += square(green(plain[0]) - green(plain[1])) / (2 * pixels);
    for (int run = 0; run < 2; ++run) {
      blocks[i / width / kBlock * (width / kBlock) + i % width / kBlock][run] +=
          (green(cached[run]) - green(plain[run])) / (kBlock * kBlock);
    }
  }
  for (const auto& [first, second] : blocks) errors.squared_bias += first * second / double(blocks.size());
  return errors;
}

constexpr double kMaxBiasOverVariance = 0.1;

class CachedRoom : public testing::TestWithParam<std::pair<const char*, Scene (*)()>> {};

INSTANTIATE_TEST_SUITE_P(
    , CachedRoom,
    testing::Values(
        std::pair{"corners", +[] { return shaded_room(); }},
        std::pair{"three_bounces", +[] { return shaded_room("", 3); }},
        std::pair{"glossy_floor",
                  +[] {
                    return shaded_room(
                        R"({ shape = "plane", size = 4, position = [0, -1.2, 0], material = "varnish" })");
                  }},
        std::pair{
            "motion",
            +[] {
              return shaded_room(
                  R"({ shape = "box", size = [1, 2, 1], position = [-1.4, -0.3, -1], velocity = [2, 0, 0], material = "wall" })");
            }}),
    [](const auto& row) { return row.param.first; });

TEST_P(CachedRoom, HasLessNoiseFromFewerRaysAndABiasFarUnderIt) {
  const Scene scene = GetParam().second();
  const CacheErrors errors = cache_errors(scene, scene);
  EXPECT_LT(errors.squared_bias, kMaxBiasOverVariance * errors.variance);
  EXPECT_LT(errors.variance, errors.plain_variance);
  EXPECT_LT(errors.rays_over_plain, 0.9);
}

TEST(RadianceCache, OneBounceTooManyWouldBeCaught) {
  const CacheErrors errors = cache_errors(shaded_room("", 6), shaded_room("", 5));
  EXPECT_GT(errors.squared_bias, kMaxBiasOverVariance * errors.variance);
}

TEST(RadianceCache, NoLightPassesAWallOneCentimetreThick) {
  // The camera looks down on both rooms from under their ceiling. The wall is askew, so that cells lie across it.
  Scene scene = scene_of(R"(
    camera = { position = [0, 1.2, 0], look_at = [0, 0, 0], up = [0, 0, -1], projection = "orthographic", view_width = 3.8 }
    material.wall = { color = 0.8, specular = 0 }
    light = [{ type = "sphere", radius = 0.1, position = [-1.2, 0.5, 0], strength = 5000 }]
    object = [{ shape = "box", size = [4, 2.5, 4], material = "wall" },
              { shape = "box", size = [0.01, 3, 9], rotate = [0, 10, 0], material = "wall" }])",
                         kRoomPicture);
  scene.settings.samples = kSamplesToTrain;
  const Frame cached = with_seed(scene, 1);
  ASSERT_LT(cached.statistics.rays, 0.7 * with_seed(scene, 1, Adaptive::kOff).statistics.rays);
  for (int y = 0; y < kRoomPicture.height; ++y) {
    const auto green = [&](int x) { return cached.color.pixels[y * kRoomPicture.width + x][kGreen]; };
    EXPECT_GT(green(30), 1);
    for (int x = 57; x < kRoomPicture.width; ++x) ASSERT_EQ(green(x), 0) << x << ", " << y;
  }
}

/// Each frame has a cache of its own, whose noise is common to many pixels.
TEST(RadianceCache, ASequenceFlickersByLessThanAScreenCanShow) {
  constexpr double kOneByteAtMidGrey = 1.018;  // from 118 to 119 in sRGB
  Scene scene = shaded_room();
  scene.camera.shutter = {0, 0};
  std::vector<double> means;
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    double sum = 0;
    const Frame frame = with_seed(scene, seed);
    for (const Float4& pixel : frame.color.pixels) sum += pixel[kGreen];
    means.push_back(sum);
  }
  const auto [least, most] = std::ranges::minmax(means);
  EXPECT_LT(most / least, kOneByteAtMidGrey);
}

TEST(RadianceCache, IsTheSameOnAnyNumberOfThreads) {
  Scene scene = shaded_room();
  scene.settings.threads = 1;
  const Frame alone = render(scene);
  scene.settings.threads = 5;
  EXPECT_TRUE(render(scene).color.pixels == alone.color.pixels);
}

}  // namespace
}  // namespace sfumato::test
