#pragma once

#include "math/vector.hpp"

namespace sfumato {

/// Three unit axes at right angles. Shading happens in one whose z is the normal.
template <class F>
struct Basis {
  Vec3<F> x, y, z;

  [[nodiscard]] Vec3<F> to_world(const Vec3<F>& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Vec3<F> to_local(const Vec3<F>& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

/// Some basis about a unit vector (Duff et al. 2017).
template <Lanes F>
Basis<F> basis_about(const Vec3<F>& z) {
  const F sign = copysign(F{1.f}, z.z);
  const F a = -1.f / (sign + z.z);
  const F b = z.x * z.y * a;
  return {{1.f + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

/// The basis about a unit vector whose x is nearest to `tangent`, or any if that gives no direction.
template <Lanes F>
Basis<F> basis_about(const Vec3<F>& z, const Vec3<F>& tangent) {
  const Vec3<F> across = cross(z, normalize(tangent));
  const Vec3<F> y = select(dot(across, across) > 1e-8f, normalize(across), basis_about(z).y);
  return {cross(y, z), y, z};
}

/// The mirror image of `wo` about `normal`. Both point away from the surface.
template <Lanes F>
Vec3<F> reflect(const Vec3<F>& wo, const Vec3<F>& normal) {
  return normal * (2.f * dot(wo, normal)) - wo;
}

}  // namespace sfumato
