#pragma once

#include <array>
#include <span>

#include "math/affine.hpp"

namespace sfumato {

/// A box along the axes. It starts empty.
template <class T>
struct Bounds {
  Vec3<T> low = splat(T{kInfinity});
  Vec3<T> high = splat(T{-kInfinity});

  void add(const Vec3<T>& point) { add(Bounds{point, point}); }
  void add(const Bounds& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }
  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] bool surrounds(const Vec3<T>& point) const { return min_part(min(point - low, high - point)) > 0; }
  [[nodiscard]] Bounds grown(T margin) const { return {low - splat(margin), high + splat(margin)}; }
  [[nodiscard]] Vec3<T> centre() const { return (low + high) * T{0.5}; }
  [[nodiscard]] Vec3<T> size() const { return high - low; }
  [[nodiscard]] T area() const {
    const Vec3<T> s = size();
    return 2 * (s.x * s.y + s.y * s.z + s.z * s.x);
  }
};

template <class T>
Bounds<T> bounds_of(std::span<const std::array<float, 3>> points) {
  Bounds<float> bounds;
  for (const std::array<float, 3>& point : points) bounds.add(to_vec(point));
  return {cast<T>(bounds.low), cast<T>(bounds.high)};
}

/// The slab test: whether a ray meets the box within `t_max` lengths of its direction.
template <Number T>
bool ray_meets(const Bounds<T>& box, const Vec3<T>& origin, const Vec3<T>& direction, T t_max) {
  const Vec3<T> low = (box.low - origin) / direction;
  const Vec3<T> high = (box.high - origin) / direction;
  return max(max_part(min(low, high)), T{0}) <= min(min_part(max(low, high)), t_max);
}

/// The least box that holds `box` after `map`. `box` is not empty.
template <Number T>
Bounds<T> transformed(const Affine<T>& map, const Bounds<T>& box) {
  const Vec3<T> half = box.size() * T{0.5};
  const Vec3<T> centre = map.point(box.centre());
  const Vec3<T> reach = abs(map.x) * half.x + abs(map.y) * half.y + abs(map.z) * half.z;
  return {centre - reach, centre + reach};
}

/// The box, widened by more than rounding can lose when a ray is tested against it.
inline Bounds<float> padded(const Bounds<float>& box) {
  return box.grown(1e-5f * max_part(max(abs(box.low), abs(box.high))));
}

}  // namespace sfumato
