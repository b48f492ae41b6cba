#pragma once

#include <array>
#include <numbers>

#include "math/vector.hpp"

namespace sfumato {

constexpr double radians(double degrees) { return degrees * (std::numbers::pi / 180); }

/// An affine map, as the images of the three axes and of the origin.
template <class F>
struct Affine {
  Vec3<F> x, y, z, origin;

  static Affine identity() { return translation({0.f, 0.f, 0.f}); }
  static Affine translation(const Vec3<F>& by) { return {{1.f, 0.f, 0.f}, {0.f, 1.f, 0.f}, {0.f, 0.f, 1.f}, by}; }
  static Affine scaling(const Vec3<F>& by) { return {{by.x, 0.f, 0.f}, {0.f, by.y, 0.f}, {0.f, 0.f, by.z}, {}}; }

  [[nodiscard]] Vec3<F> vector(const Vec3<F>& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Vec3<F> point(const Vec3<F>& p) const { return origin + x * p.x + y * p.y + z * p.z; }
  /// Where a surface's normal points afterward; not of unit length. It stays on its side under a mirror.
  [[nodiscard]] Vec3<F> normal(const Vec3<F>& n) const {
    return (cross(y, z) * n.x + cross(z, x) * n.y + cross(x, y) * n.z) * copysign(F{1.f}, determinant());
  }
  /// Bounds the terms that point() sums for coordinates up to `extent`, and so scales its rounding error.
  [[nodiscard]] Vec3<F> magnitude(const Vec3<F>& extent) const {
    return abs(origin) + abs(x) * extent.x + abs(y) * extent.y + abs(z) * extent.z;
  }

  [[nodiscard]] F determinant() const { return dot(x, cross(y, z)); }

  /// `b` first, then `a`.
  friend Affine operator*(const Affine& a, const Affine& b) {
    return {a.vector(b.x), a.vector(b.y), a.vector(b.z), a.point(b.origin)};
  }
  bool operator==(const Affine&) const = default;
};

template <Lanes F>
Affine<F> inverse(const Affine<F>& map) {
  const F scale = 1.f / map.determinant();
  const Vec3<F> a = cross(map.y, map.z) * scale;
  const Vec3<F> b = cross(map.z, map.x) * scale;
  const Vec3<F> c = cross(map.x, map.y) * scale;
  const Vec3<F> shift{dot(a, map.origin), dot(b, map.origin), dot(c, map.origin)};
  return {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, -shift};
}

/// Interpolates entry by entry. That shrinks a large rotation, so the two maps must be close.
template <Lanes F>
Affine<F> blend(const Affine<F>& from, const Affine<F>& to, F t) {
  return {mix(from.x, to.x, t), mix(from.y, to.y, t), mix(from.z, to.z, t), mix(from.origin, to.origin, t)};
}

template <Number To, Number From>
Affine<To> cast(const Affine<From>& map) {
  return {cast<To>(map.x), cast<To>(map.y), cast<To>(map.z), cast<To>(map.origin)};
}

/// Converts the rows of the public API's Matrix.
inline Affine<double> to_affine(const std::array<std::array<double, 4>, 3>& rows) {
  const auto column = [&](std::size_t i) { return Vec3<double>{rows[0][i], rows[1][i], rows[2][i]}; };
  return {column(0), column(1), column(2), column(3)};
}

}  // namespace sfumato
