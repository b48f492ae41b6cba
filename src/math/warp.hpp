// Maps from the unit square to other domains. Each keeps areas in proportion and neighbours together, so stratified
// samples stay stratified.
#pragma once

#include "math/vector.hpp"

namespace sfumato {

/// A yes-or-no choice made with a uniform number, and a uniform number left over for the next choice.
template <class F>
struct Choice {
  Mask<F> yes;
  F rest;
};

template <Lanes F>
Choice<F> choose(F u, F probability) {
  const Mask<F> yes = u < probability;
  return {yes, min(select(yes, u, u - probability) / select(yes, probability, 1.f - probability), kOneBelow)};
}

/// Maps to the unit disk, squares to rings (Shirley and Chiu 1997).
template <Lanes F>
Vec2<F> to_disk(const Vec2<F>& u) {
  const F a = 2.f * u.x - 1.f;
  const F b = 2.f * u.y - 1.f;
  const Mask<F> wide = abs(a) > abs(b);
  const F radius = select(wide, a, b);
  const F angle = kPi / 4 * select(wide, b, a) / select(radius == 0.f, F{1.f}, radius);

  // Within an eighth of a turn, these Taylor series are good to a float's last digits.
  const F s = angle * angle;
  const F sine = angle * (1.f + s * (-1.f / 6 + s * (1.f / 120 - s * (1.f / 5040))));
  const F cosine = 1.f + s * (-1.f / 2 + s * (1.f / 24 + s * (-1.f / 720 + s * (1.f / 40320))));
  return {radius * select(wide, cosine, sine), radius * select(wide, sine, cosine)};
}

/// Maps to the directions above z = 0, with density z / pi.
template <Lanes F>
Vec3<F> to_cosine_hemisphere(const Vec2<F>& u) {
  const auto [x, y] = to_disk(u);
  return {x, y, sqrt(max(1.f - x * x - y * y, 1e-8f))};
}

/// Maps to the directions with z above 1 - `height`, evenly: the density is 1 / (2 pi height).
template <Lanes F>
Vec3<F> to_cap(const Vec2<F>& u, F height) {
  const auto [x, y] = to_disk(u);
  const F drop = (x * x + y * y) * height;
  const F spread = safe_sqrt(height * (2.f - drop));
  return {x * spread, y * spread, 1.f - drop};
}

/// Maps to the barycentric coordinates of a triangle's second and third corners (Heitz 2019).
template <Lanes F>
Vec2<F> to_triangle(const Vec2<F>& u) {
  const F shift = 0.5f * min(u.x, u.y);
  return {u.x - shift, u.y - shift};
}

/// Maps to the regular polygon with its corners on the unit circle, one of them on +y.
template <Lanes F>
[[gnu::noinline]] Vec2<F> to_polygon(const Vec2<F>& u, int sides) {
  const auto count = static_cast<float>(sides);
  const F side = floor(u.x * count);
  const auto corner = [&](F number) {
    return Vec2<F>{sin(number * (2 * kPi / count)), cos(number * (2 * kPi / count))};
  };
  return mix(corner(side), corner(side + 1.f), u.x * count - side) * sqrt(u.y);
}

/// Maps to [0, 1], with a density that rises straight to the middle and falls again.
template <Lanes F>
F to_tent(F u) {
  return select(u < 0.5f, sqrt(0.5f * u), 1.f - sqrt(0.5f - 0.5f * u));
}

/// The direction at a place in an equirectangular picture, which has -Z at its centre, +X to the right of that and +Y
/// on top. This map does not keep areas.
template <Lanes F>
Vec3<F> from_equirectangular(const Vec2<F>& uv) {
  const F around = (uv.x - 0.5f) * (2 * kPi);
  const F ring = sin(uv.y * kPi);
  return {ring * sin(around), cos(uv.y * kPi), -ring * cos(around)};
}

template <Lanes F>
Vec2<F> to_equirectangular(const Vec3<F>& direction) {
  const F ring = sqrt(square(direction.x) + square(direction.z));
  return {0.5f + atan2(direction.x, -direction.z) * (0.5f / kPi), atan2(ring, direction.y) * (1 / kPi)};
}

}  // namespace sfumato
