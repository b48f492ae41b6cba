// Radial and tangential distortion (Brown 1966), with OpenCV's coefficients. Points are at unit depth, x to the right
// and y down.
#pragma once

#include "math/vector.hpp"
#include "sfumato/types.hpp"

namespace sfumato {

struct LensDistortion {
  float k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0;
  /// The undistorted radius up to which the polynomial keeps rising, and so has one inverse. 0 if there is no
  /// distortion.
  float reach = 0;
};

inline LensDistortion lens_distortion(const Distortion& coefficients) {
  constexpr float kMaxReach = 30;  // 88 degrees from the axis
  constexpr float kMinSlope = 0.02f;
  if (coefficients == Distortion{}) return {};
  const auto at = [&](int i) { return static_cast<float>(coefficients[i]); };
  LensDistortion lens{at(0), at(1), at(2), at(3), at(4), 0.01f};
  const auto slope = [&](float r2) { return 1 + r2 * (3 * lens.k1 + r2 * (5 * lens.k2 + r2 * 7 * lens.k3)); };
  while (lens.reach < kMaxReach && slope(square(1.01f * lens.reach)) > kMinSlope) lens.reach *= 1.01f;
  return lens;
}

template <Lanes F>
F squared_radius(const Vec2<F>& point) {
  return point.x * point.x + point.y * point.y;
}

template <Lanes F>
F radial_gain(const LensDistortion& lens, F r2) {
  return 1.f + r2 * (lens.k1 + r2 * (lens.k2 + r2 * lens.k3));
}

template <Lanes F>
Vec2<F> distort(const LensDistortion& lens, const Vec2<F>& point) {
  const F r2 = squared_radius(point);
  const F gain = radial_gain(lens, r2) + 2 * lens.p1 * point.y + 2 * lens.p2 * point.x;
  return {point.x * gain + lens.p2 * r2, point.y * gain + lens.p1 * r2};
}

/// What Newton's method adds to `point`, whose image falls short of its target by `error`.
template <Lanes F>
Vec2<F> newton_step(const LensDistortion& lens, const Vec2<F>& point, const Vec2<F>& error) {
  const auto [x, y] = point;
  const F r2 = squared_radius(point);
  const F gain = radial_gain(lens, r2);
  const F growth = 2 * lens.k1 + r2 * (4 * lens.k2 + r2 * (6 * lens.k3));
  const F xx = gain + growth * x * x + 2 * lens.p1 * y + 6 * lens.p2 * x;
  const F yy = gain + growth * y * y + 6 * lens.p1 * y + 2 * lens.p2 * x;
  const F xy = growth * x * y + 2 * lens.p1 * x + 2 * lens.p2 * y;
  return Vec2<F>{yy * error.x - xy * error.y, xx * error.y - xy * error.x} * (1.f / max(xx * yy - xy * xy, 1e-6f));
}

/// The point that distort() takes to `seen`. If there is none within the lens's reach, the result lies beyond that.
template <Lanes F>
Vec2<F> undistort(const LensDistortion& lens, const Vec2<F>& seen) {
  constexpr int kMaxSteps = 24;
  const auto shortened = [](const Vec2<F>& v, F max_length) {
    return v * min(max_length / sqrt(squared_radius(v) + kTiny), 1.f);
  };
  const F radius = sqrt(squared_radius(seen));
  const F tolerance = square(1e-6f * radius + 1e-8f);

  Vec2<F> point = shortened(seen, 0.9f * lens.reach);
  for (int step = 0;; ++step) {
    const Vec2<F> error = seen - distort(lens, point);
    const Mask<F> found = squared_radius(error) <= tolerance;
    if (all(found) || step == kMaxSteps) return select(found, point, Vec2<F>{2 * lens.reach, 0.f});
    const Vec2<F> next = point + shortened(newton_step(lens, point, error), 0.25f * radius);
    point = select(found, point, shortened(next, 0.999f * lens.reach));
  }
}

/// Whether undistort(), which returned `point`, found an inverse.
template <Lanes F>
Mask<F> is_within_reach(const LensDistortion& lens, const Vec2<F>& point) {
  return squared_radius(point) <= square(lens.reach);
}

}  // namespace sfumato
