// Path guiding changes where rays go, and never what the picture converges to.
#include <cmath>
#include <numeric>

#include "pictures/scenes.hpp"

namespace sfumato::test {
namespace {

/// Just enough samples for guiding to be trained.
constexpr double kCameraRays = 680'000;

Scene surveyed(Scene scene) {
  scene.settings.adaptive = Adaptive::kAuto;
  scene.settings.samples = std::round(kCameraRays / (scene.settings.size->width * scene.settings.size->height));
  return scene;
}

/// How many times smaller the mean squared error is than without guiding.
double gain_by_scouts(Scene scene, const Profile& truth) {
  const Estimate expected = exactly(*scene.settings.size, truth);
  const auto squared_error = [&] {
    const Image image = render(scene).color;
    double sum = 0;
    for (std::size_t i = 0; i < image.pixels.size(); ++i) sum += square(image.pixels[i][kGreen] - expected.mean[i]);
    return sum;
  };
  const double steered = squared_error();
  scene.settings.adaptive = Adaptive::kOff;
  return squared_error() / steered;
}

/// A uniform environment of radiance 100, which shadow rays leave alone, seen through a hole at a height of 3.
Scene under_skylight(Size size) {
  Scene scene = wall_in("environment.color = 100", size);
  for (const auto& [xs, ys] : std::initializer_list<std::array<Float2, 2>>{{{{-1e4, 1}, {-1e4, 1e4}}},
                                                                           {{{1.5, 1e4}, {-1e4, 1e4}}},
                                                                           {{{1, 1.5}, {-1e4, 0}}},
                                                                           {{{1, 1.5}, {0.5, 1e4}}}}) {
    add_mesh(scene, card(xs, ys, 3), "black");
  }
  return surveyed(scene);
}

double light_of_skylight(double x, double y) { return 100 * under_rectangle({1, 1.5}, {0, 0.5}, 3)(x, y); }

/// One lamp in sight, and a far brighter one that a black screen hides.
Scene beside_hidden_lamp(Size size) {
  return surveyed(wall_in(R"(
    light = [{ type = "rectangle", size = 1, position = [0, 0, 1], strength = 2 },
             { type = "rectangle", size = 1, position = [0, 0, 3], strength = 900 }]
    object = [{ shape = "plane", size = 80, position = [0, 0, 2], rotate = [90, 0, 0], material = "black" }])",
                          size));
}

double light_of_lamp(double x, double y) { return 2 * under_rectangle({-0.5, 0.5}, {-0.5, 0.5}, 1)(x, y); }

TEST(Guiding, SteersRaysThroughASkylightAndKeepsItsLight) {
  EXPECT_TRUE(shows(under_skylight({8, 8}), light_of_skylight));
  EXPECT_GT(gain_by_scouts(under_skylight({96, 96}), light_of_skylight), 2);
}

TEST(Guiding, TurnsShadowRaysFromAHiddenLampAndKeepsTheOthersLight) {
  EXPECT_TRUE(shows(beside_hidden_lamp({8, 8}), light_of_lamp));
  EXPECT_GT(gain_by_scouts(beside_hidden_lamp({96, 96}), light_of_lamp), 2);
}

TEST(Guiding, KeepsTheLightOfManyBouncesThroughRussianRoulette) {
  Scene scene = scene_of(R"(
    material.wall = { color = 0.7, roughness = 0.4 }
    light = [{ type = "sphere", radius = 0.1, position = [0.7, 0.8, 0], strength = 200 }]
    object = [{ shape = "box", size = [2.2, 2.2, 11], material = "wall" },
              { shape = "box", size = [1.4, 0.1, 11], position = [0.4, 0.5, 0], material = "wall" }])",
                         {4, 4});
  scene.settings.bounces = 6;
  Scene plain = scene = surveyed(scene);
  plain.settings.adaptive = Adaptive::kOff;
  EXPECT_TRUE(agree(measure(scene), measure(plain)));
}

TEST(Guiding, IsTheSameOnAnyNumberOfThreadsAndCountsTowardTheBudget) {
  Scene scene = under_skylight({50, 40});
  scene.settings.threads = 1;
  const Frame alone = render(scene);
  scene.settings.threads = 5;
  EXPECT_TRUE(render(scene).color.pixels == alone.color.pixels);

  EXPECT_EQ(alone.statistics.camera_rays, kCameraRays);
  EXPECT_LT(std::accumulate(alone.samples.begin(), alone.samples.end(), 0.0), 0.95 * kCameraRays);
}

}  // namespace
}  // namespace sfumato::test
