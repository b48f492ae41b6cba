#include "camera/camera.hpp"

#include <gtest/gtest.h>

#include "camera/pixel_filter.hpp"
#include "support/statistics.hpp"

namespace sfumato::test {
namespace {

// F = 50 mm at f/2, focused at P = 2 m, on a sensor 36 mm wide.
constexpr float kFocalLength = 0.05f;
constexpr CameraOptics kCamera{
    .size = {360, 240}, .pixel_width = 0.036f / kFocalLength / 360, .lens_radius = 0.0125f, .focus_distance = 2};
constexpr Vec2<float> kRim{1, 0.5f};

Vec3<float> at_depth(const Sightline<float>& line, float depth) { return line.origin + line.step * depth; }

TEST(Lens, SeesAConeOfTheRadiusThatTheFormulaGives) {
  const Sightline<float> central = central_sightline(kCamera, Vec2<float>{40, 200});
  const Sightline<float> marginal = through_lens(kCamera, central, aperture_point(kCamera, kRim));
  const auto radius = [&](float depth) { return length(at_depth(marginal, depth) - at_depth(central, depth)); };
  for (const float depth : {0.5f, 2.f, 4.f, 30.f})
    EXPECT_NEAR(radius(depth), 0.05 / (2 * 2) * abs(depth - 2) / 2, 2e-6);

  // At D = 4 m, the circle of confusion is C = 2 r V_P / D.
  const float to_image_plane = kFocalLength * 2 / (2 - kFocalLength);
  EXPECT_NEAR(radius(4), 12.5e-3, 1e-6);
  EXPECT_NEAR(2 * radius(4) * to_image_plane / 4, 0.3205e-3, 1e-7);
}

TEST(Lens, ConeMeetsTheThinLensAtItsOwnDepth) {
  const Sightline<float> central = central_sightline(kCamera, Vec2<float>{300, 10});
  const Vec3<float> on_lens = aperture_point(kCamera, Vec2<float>{0.1f, 0.8f});
  const Sightline<float> thin = through_lens(kCamera, central, on_lens);
  for (const float depth : {0.5f, 2.f, 7.f}) {
    const Sightline<float> cone = through_cone(kCamera, central, on_lens, depth);
    EXPECT_EQ(length(cone.origin), 0);
    EXPECT_LT(length(at_depth(cone, depth) - at_depth(thin, depth)), 1e-6);
  }
  EXPECT_LT(length(through_cone(kCamera, central, on_lens, kInfinity).step - thin.step), 1e-7);
}

TEST(Lens, ApertureIsEvenlyFilled) {
  // A regular polygon with a corner straight up; one of very many sides stands in for the circle.
  const auto polygon = [](int sides) {
    return [wedge = 2 * kPi / static_cast<float>(sides)](const Vec2<float>& place) {
      const Vec2<float> p = place * 2 - Vec2<float>{1, 1};
      const float off_middle = std::remainder(atan2(p.x, p.y) - wedge / 2, wedge);
      return std::hypot(p.x, p.y) * cos(off_middle) < cos(wedge / 2) ? 4 * wedge / (kPi * sin(wedge)) : 0;
    };
  };
  for (const int blades : {0, 3, 5, 6}) {
    const CameraOptics camera{.lens_radius = 0.5f, .blades = blades};
    const auto on_lens = [&](Random& random) {
      const Vec3<float> point = aperture_point(camera, random.point());
      return Vec2<float>{point.x + 0.5f, point.y + 0.5f};
    };
    const Histogram seen{on_lens, 50'000};
    EXPECT_GT(seen.p_value(polygon(blades == 0 ? 1000 : blades)), kPerTestSignificance) << blades;
    EXPECT_LT(seen.p_value(polygon(8)), kPerTestSignificance) << blades;
  }
}

TEST(Projection, PutsTheTopLeftCornerUpAndToTheLeft) {
  EXPECT_LT(length(central_sightline(kCamera, Vec2<float>{0, 0}).step - Vec3<float>{-0.36f, 0.24f, -1}), 1e-6);

  const CameraOptics flat{.projection = Projection::kOrthographic, .size = {40, 20}, .pixel_width = 0.1f};
  EXPECT_LT(length(at_depth(central_sightline(flat, Vec2<float>{0, 0}), 5) - Vec3<float>{-2, 1, -5}), 1e-6);
}

TEST(Projection, PanoramaLooksAllRound) {
  const CameraOptics camera{.projection = Projection::kPanorama, .size = {40, 20}};
  const auto toward = [&](float x, float y) { return central_sightline(camera, Vec2<float>{x, y}).step; };
  EXPECT_LT(length(toward(20, 10) - Vec3<float>{0, 0, -1}), 1e-6);
  EXPECT_LT(length(toward(30, 10) - Vec3<float>{1, 0, 0}), 1e-6);
  EXPECT_LT(length(toward(7, 0) - Vec3<float>{0, 1, 0}), 1e-6);
  EXPECT_NEAR(to_equirectangular(toward(4, 15)).x, 0.1, 1e-6);
  EXPECT_NEAR(to_equirectangular(toward(4, 15)).y, 0.75, 1e-6);
}

TEST(Shutter, LetsInLightByItsCurve) {
  const CameraOptics box{.size = {10, 10}};
  const CameraOptics triangle{.size = {10, 10}, .shutter_curve = ShutterCurve::kTriangle};
  for (const float time : {0.f, 0.1f, 0.4f, 0.5f, 0.8f}) {
    const float let_in = time < 0.5f ? 2 * time * time : 1 - 2 * square(1 - time);
    EXPECT_NEAR(shutter_time(triangle, 3.f, let_in), time, 1e-6);
    EXPECT_EQ(shutter_time(box, 3.f, time), time);
  }
}

TEST(Shutter, RollsFromTheTopRowToTheBottom) {
  const CameraOptics camera{.size = {10, 100}, .rolling_share = 0.25f};
  EXPECT_FLOAT_EQ(shutter_time(camera, 0.f, 0.f), 0);
  EXPECT_FLOAT_EQ(shutter_time(camera, 0.f, 1.f), 0.75f);
  EXPECT_FLOAT_EQ(shutter_time(camera, 100.f, 0.f), 0.25f);
  EXPECT_FLOAT_EQ(shutter_time(camera, 101.f, 1.f), 1);  // a filter reaches past the last row
}

TEST(PixelFilter, SpreadsSamplesByItsWeight) {
  // Each filter's integral from its centre, to within a factor.
  const auto expect_integral = [](Filter filter, double radius, auto integral) {
    const PixelFilter spread{filter};
    for (int i = 0; i <= 1000; ++i) {
      const float u = min(static_cast<float>(i) / 1000, kOneBelow);
      ASSERT_LE(abs(spread.offset(u)), radius);
      ASSERT_NEAR(0.5 + 0.5 * integral(spread.offset(u)) / integral(radius), u, 1e-3);
    }
  };
  expect_integral(Filter::kBox, 0.5, [](double x) { return x; });
  expect_integral(Filter::kGaussian, 1.5, [](double x) { return std::erf(x / (0.5 * sqrt(2.0))); });
  expect_integral(Filter::kBlackmanHarris, 1.5, [](double x) {
    const double a = kPi * x / 1.5;
    return 0.35875 * a + 0.48829 * sin(a) + 0.14128 * sin(2 * a) / 2 + 0.01168 * sin(3 * a) / 3;
  });
}

}  // namespace
}  // namespace sfumato::test
