// The six effects of distribution ray tracing, with each lens, sampler and method.
#include <algorithm>
#include <cmath>
#include <map>

#include "pictures/scenes.hpp"

namespace sfumato::test {
namespace {

Scene without(Effect effect, Scene scene) {
  scene.settings.without.insert(effect);
  return scene;
}

Profile sharp_edge(double brightness = 1) {
  return [=](double x, double) { return x > 0 ? brightness : 0; };
}

Scene slanted_bar() {
  return scene_of(R"(object = [{ shape = "plane", size = [1.5, 0.6], rotate = [90, 0, 20], material = "glow" }])",
                  kSquare);
}

Profile bar_of_width(double width) {
  return [=, c = std::cos(20 * kDegree), s = std::sin(20 * kDegree)](double x, double y) {
    return std::abs(c * x + s * y) < 0.75 && std::abs(c * y - s * x) < width / 2;
  };
}

TEST(Comparison, CatchesASpoiledScene) {
  Scene dim = soft_shadow();
  dim.lights[0].lamp.strength *= 0.98f;
  EXPECT_FALSE(shows(dim, soft_shadow_of_lamp(1)));

  Scene shifted = slanted_bar();
  shifted.objects[0].placement.position[1] = 0.01;  // a twelfth of a pixel
  EXPECT_FALSE(shows(shifted, bar_of_width(0.6)));
}

TEST(Comparison, RefusesAPictureThatCouldHideAnError) {
  EXPECT_TRUE(agree({{1, 1}, {1}, {1e-6}}, exactly({1, 1}, even(1))));
  EXPECT_FALSE(agree({{1, 1}, {1}, {1e-2}}, exactly({1, 1}, even(1))));
  EXPECT_FALSE(agree({{1, 1}, {0}, {0}}, exactly({1, 1}, even(0))));
}

TEST(Antialias, APixelHoldsTheFractionOfItThatIsCovered) { EXPECT_TRUE(pins_down(slanted_bar(), 0.6, bar_of_width)); }

TEST(Antialias, WithoutItAPixelHoldsWhatItsCentreSees) {
  const auto centre = [](double x) { return (std::floor(x * 8) + 0.5) / 8; };
  EXPECT_TRUE(shows(without(Effect::kAntialias, slanted_bar()),
                    [&, bar = bar_of_width(0.6)](double x, double y) { return bar(centre(x), centre(y)); }));
}

TEST(Antialias, TheGaussianFilterHasADeviationOfHalfAPixel) {
  Scene scene = scene_of("");
  scene.settings.filter = Filter::kGaussian;
  add_mesh(scene, card({0, 4}, {-4, 4}), "glow");
  EXPECT_TRUE(pins_down(scene, 0.5, [](double deviation) {
    return [=](double x, double) { return std::erfc(-(std::floor(x * 16) + 0.5) / deviation / std::sqrt(2)) / 2; };
  }));
}

double smith_lambda(double alpha, double cosine) {
  return (std::sqrt(1 + square(alpha) * (1 / square(cosine) - 1)) - 1) / 2;
}

/// An emissive half-plane, one metre from a GGX surface that is seen head-on: reflected by white metal if `ior` is 0,
/// and otherwise refracted into glass. Follows a grid of microfacets, and scales the result so that no light is lost.
Profile edge_by_way_of_facets(double roughness, double ior) {
  constexpr int kRings = 400;
  constexpr int kSpokes = 32;
  const double alpha = square(roughness);
  std::map<double, double> landed;  // from the offset in x at which light lands, to its weight
  double total = 0;
  for (int ring = 0; ring < kRings; ++ring) {
    const double u = (ring + 0.5) / kRings;
    const double tilt = std::atan(alpha * std::sqrt(u / (1 - u)));
    const auto unmasked = [&](double angle) {
      return angle < kPi / 2 ? 1 / (1 + smith_lambda(alpha, std::cos(angle))) : 0;
    };
    double turn = 2 * tilt;
    double weight = unmasked(turn);
    if (ior > 0) {
      const double inside = std::asin(std::sin(tilt) / ior);
      turn = tilt - inside;
      const double fresnel =
          (square(std::sin(turn) / std::sin(tilt + inside)) + square(std::tan(turn) / std::tan(tilt + inside))) / 2;
      total += fresnel * weight;
      weight = (1 - fresnel) * unmasked(turn);
    }
    total += weight;
    for (int spoke = 0; spoke < kSpokes; ++spoke) {
      landed[std::tan(turn) * std::cos(kPi * (spoke + 0.5) / kSpokes)] += weight / kSpokes;
    }
  }
  double below = 0;
  for (auto& [offset, weight] : landed) weight = below += weight / total;
  return [=](double x, double) { return std::prev(landed.upper_bound(x))->second; };
}

Scene edge_in_metal() {
  Scene scene = wall_in("material.metal = { color = 1, metallic = 1, roughness = 0.35 }", kStrip, "metal");
  add_mesh(scene, card({0, 200}, {-200, 200}, 1), "glow");
  return scene;
}

Scene edge_in_frosted_glass() {
  Scene scene = wall_in("material.frost = { color = 1, transmission = 1, roughness = 0.5 }", kStrip, "frost");
  scene.camera.view_width = 0.5;
  add_mesh(scene, card({0, 200}, {-200, 200}, -1), "glow");
  return scene;
}

TEST(Gloss, AReflectedEdgeSpreadsAsGgxMicrofacetsDo) {
  EXPECT_TRUE(pins_down(edge_in_metal(), 0.35, [](double roughness) { return edge_by_way_of_facets(roughness, 0); }));
}

TEST(Gloss, WithoutItMetalIsAMirror) { EXPECT_TRUE(shows(without(Effect::kGloss, edge_in_metal()), sharp_edge())); }

TEST(Translucency, AnEdgeBehindFrostedGlassSpreadsAsGgxMicrofacetsDo) {
  EXPECT_TRUE(pins_down(edge_in_frosted_glass(), 0.5, [](double roughness) {
    return [edge = edge_by_way_of_facets(roughness, 1.5)](double x, double y) { return edge(x / 4, y); };
  }));
}

TEST(Translucency, WithoutItGlassIsClear) {
  EXPECT_TRUE(shows(without(Effect::kTranslucency, edge_in_frosted_glass()), sharp_edge(0.96)));
}

TEST(Penumbra, BrightnessFollowsThePartOfTheLampThatIsInSight) {
  EXPECT_TRUE(pins_down(soft_shadow(), 1, soft_shadow_of_lamp));
}

TEST(Penumbra, WithoutItTheShadowIsSharpAndTheLightTheSame) {
  EXPECT_TRUE(shows(without(Effect::kPenumbra, soft_shadow()), [](double x, double y) {
    return x > 0 ? 10 * under_rectangle({-0.5, 0.5}, {-0.5, 0.5}, 2)(x, y) : 0;
  }));
}

/// An edge at `depth`, through a lens of radius 0.2 that is focused at 2.
Scene edge_out_of_focus(float depth) {
  Scene scene = scene_of("camera = { position = [0, 0, 0], focal_length = 100, f_stop = 0.25, focus_distance = 2 }");
  add_mesh(scene, card({0, 8}, {-8, 8}, -depth), "glow");
  add_mesh(scene, card({-8, 0}, {-8, 8}, -depth), "black");
  return scene;
}

/// r = (F / 2n) |D - P| / P, over half the picture's width at that depth.
double blur_radius(double depth) { return 0.2 * std::abs(depth - 2) / 2 / (depth * 18 / 100); }

Profile edge_under_disc(double radius) {
  return [=](double x, double) {
    const double u = std::clamp(x / radius, -1.0, 1.0);
    return 0.5 + (u * std::sqrt(1 - u * u) + std::asin(u)) / kPi;
  };
}

TEST(Defocus, BothLensesBlurAnEdgeByTheCircleOfConfusion) {
  for (const Lens lens : {Lens::kThin, Lens::kCone}) {
    for (const float depth : {1.f, 6.f}) {
      Scene scene = edge_out_of_focus(depth);
      scene.settings.lens = lens;
      EXPECT_TRUE(pins_down(scene, blur_radius(depth), edge_under_disc)) << "lens " << int(lens) << " at " << depth;
    }
  }
}

TEST(Defocus, ThePlaneOfFocusIsSharp) { EXPECT_TRUE(shows(edge_out_of_focus(2), sharp_edge())); }

TEST(Defocus, FourBladesBlurByASquareOnItsCorner) {
  Scene scene = edge_out_of_focus(1);
  scene.camera.blades = 4;
  EXPECT_TRUE(pins_down(scene, blur_radius(1), [](double radius) {
    return [=](double x, double) {
      const double u = std::clamp(x / radius, -1.0, 1.0);
      return 0.5 + u - u * std::abs(u) / 2;
    };
  }));
}

TEST(Defocus, WithoutItTheLensIsAPinhole) {
  EXPECT_TRUE(shows(without(Effect::kDefocus, edge_out_of_focus(1)), sharp_edge()));
}

/// A bar 0.4 wide, whose middle goes from -0.4 to 0.4 while the shutter is open.
Scene moving_bar() {
  Scene scene = scene_of("camera.shutter = [0.01, 0.03]");
  add_mesh(scene, card({-0.2f, 0.2f}, {-4, 4}), "glow", {.position = {-0.8, 0, 0}, .velocity = {40, 0, 0}});
  return scene;
}

/// `open_until(s)` is the fraction of the exposure that is over after a fraction s of the shutter's time.
Profile streak(double travel, double (*open_until)(double)) {
  return [=](double x, double) {
    const auto until_at = [&](double place) { return open_until(std::clamp(place / travel + 0.5, 0.0, 1.0)); };
    return until_at(x + 0.2) - until_at(x - 0.2);
  };
}

Profile box_streak(double travel) {
  return streak(travel, [](double s) { return s; });
}

TEST(Motion, ABoxShutterLeavesASymmetricStreakWithTheStillsEnergy) {
  EXPECT_TRUE(pins_down(moving_bar(), 0.8, box_streak));
}

TEST(Motion, ATriangleShutterLeavesASymmetricStreakWithTheStillsEnergy) {
  Scene scene = moving_bar();
  scene.camera.shutter_curve = ShutterCurve::kTriangle;
  EXPECT_TRUE(pins_down(scene, 0.8, [](double travel) {
    return streak(travel, [](double s) { return s < 0.5 ? 2 * s * s : 1 - 2 * square(1 - s); });
  }));
}

TEST(Motion, WithoutItThingsStandWhereTheyAreAtMidShutter) {
  EXPECT_TRUE(shows(without(Effect::kMotion, moving_bar()), [](double x, double) { return std::abs(x) < 0.2; }));
}

TEST(Samplers, EachGivesTheSameMeanInEveryDimension) {
  const std::vector<std::pair<Scene, Profile>> cases{{soft_shadow(), soft_shadow_of_lamp(1)},
                                                     {moving_bar(), box_streak(0.8)},
                                                     {edge_out_of_focus(1), edge_under_disc(blur_radius(1))},
                                                     {edge_in_metal(), edge_by_way_of_facets(0.35, 0)}};
  for (auto [scene, profile] : cases) {
    scene.settings.size = {16, 1};
    const Estimate expected = exactly({16, 1}, profile);
    for (const Sampler sampler : {Sampler::kJitter, Sampler::kPoisson, Sampler::kGrid, Sampler::kRandom}) {
      scene.settings.sampler = sampler;
      scene.settings.samples = 1021;  // a prime, which no grid fits
      // A grid has the same 32 columns under every seed, so its error is not noise: up to a column of them.
      const double slack = sampler == Sampler::kGrid ? 1.0 / 32 : kSlack;
      EXPECT_TRUE(agree(measure(scene), expected, slack)) << "sampler " << int(sampler);
    }
  }
}

TEST(Samplers, StratifiedSamplersHaveLessThanHalfTheVarianceOfRandomSamples) {
  const auto variance = [](Sampler sampler) {
    Scene scene = slanted_bar();
    scene.settings.sampler = sampler;
    scene.settings.samples = 256;
    return pooled(measure(scene)).variance[0];
  };
  const double of_random = variance(Sampler::kRandom);
  for (const Sampler sampler : {Sampler::kSobol, Sampler::kJitter, Sampler::kPoisson}) {
    EXPECT_LT(variance(sampler), of_random / 2) << "sampler " << int(sampler);
  }
}

TEST(RayCounts, NeitherTheyNorTheMethodChangeTheMean) {
  // A lone ball passes no light between matte surfaces, so the classic method misses none.
  for (const std::string material : {"{ color = 0.5, roughness = 0.3, clearcoat = 1, clearcoat_roughness = 0.2 }",
                                     "{ color = 0.9, roughness = 0.4, transmission = 1 }"}) {
    Scene scene = scene_of("material.ball = " + material + R"(
      environment.color = 0.3
      light = [{ type = "disk", radius = 1, position = [2, 0, 2], look_at = [0, 0, 0], strength = 3 }]
      object = [{ shape = "sphere", material = "ball" }])",
                           {4, 1});
    Settings& settings = scene.settings;
    settings.samples = 4096;
    const Estimate expected = measure(scene);
    settings.samples = 1024;
    for (const Method method : {Method::kPath, Method::kClassic}) {
      for (const std::array<int, 3>& rays : {std::array{1, 1, 1}, {7, 1, 3}, {2, 5, 1}}) {
        settings.method = method;
        std::tie(settings.shadow_rays, settings.gloss_rays, settings.transmission_rays) = std::tuple_cat(rays);
        EXPECT_TRUE(agree(measure(scene), expected)) << material << int(method) << testing::PrintToString(rays);
      }
    }
  }
}

TEST(RayCounts, EachIsCastWhereItApplies) {
  const auto rays_added = [](Scene scene, std::optional<int> Settings::* count) {
    scene.settings.method = Method::kClassic;
    scene.settings.bounces = 1;
    const auto rays_with = [&](int rays) {
      scene.settings.*count = rays;
      const Statistics statistics = render(scene).statistics;
      return static_cast<double>(statistics.rays) / static_cast<double>(statistics.camera_rays);
    };
    return rays_with(12) - rays_with(2);
  };
  // A few samples of a rough surface point into it, and are not cast.
  EXPECT_NEAR(rays_added(soft_shadow(), &Settings::shadow_rays), 10, 0.5);
  EXPECT_NEAR(rays_added(edge_in_metal(), &Settings::gloss_rays), 10, 0.5);
  EXPECT_NEAR(rays_added(edge_in_frosted_glass(), &Settings::transmission_rays), 10, 0.5);
  EXPECT_EQ(rays_added(soft_shadow(), &Settings::gloss_rays), 0);
}

}  // namespace
}  // namespace sfumato::test
