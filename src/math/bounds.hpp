#pragma once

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
  [[nodiscard]] Vec3<T> centre() const { return (low + high) * T{0.5}; }
  [[nodiscard]] Vec3<T> size() const { return high - low; }
  [[nodiscard]] T area() const {
    const Vec3<T> s = size();
    return 2 * (s.x * s.y + s.y * s.z + s.z * s.x);
  }
};

/// The least box that holds `box` after `map`. `box` is not empty.
template <Number T>
Bounds<T> transformed(const Affine<T>& map, const Bounds<T>& box) {
  const Vec3<T> half = box.size() * T{0.5};
  const Vec3<T> centre = map.point(box.centre());
  const Vec3<T> reach = abs(map.x) * half.x + abs(map.y) * half.y + abs(map.z) * half.z;
  return {centre - reach, centre + reach};
}

/// Widened by more than rounding can lose when a ray is tested against it.
inline Bounds<float> padded(const Bounds<float>& box) {
  const Vec3<float> margin = splat(1e-5f * max_part(max(abs(box.low), abs(box.high))));
  return {box.low - margin, box.high + margin};
}

}  // namespace sfumato
