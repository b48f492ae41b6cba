// GGX microfacets (Walter et al. 2007). Directions are unit vectors in the shading basis, and `alpha` is the slope
// roughness along its x and y, in [kMinAlpha, 1].
#pragma once

#include "math/warp.hpp"

namespace sfumato {

/// Anything smoother is a perfect mirror or clear glass.
inline constexpr float kMinAlpha = 1e-3f;

/// The normal distribution function D: microfacet area per solid angle of normals [1/sr].
template <Lanes F>
F ggx_distribution(const Vec2<F>& alpha, const Vec3<F>& micro_normal) {
  const F area = alpha.x * alpha.y;
  const Vec3<F> stretched{micro_normal.x * alpha.y, micro_normal.y * alpha.x, micro_normal.z * area};
  return area * square(area / dot(stretched, stretched)) * (1 / kPi);
}

/// Smith's Lambda: the masked microfacet area over the visible, as seen from `w` (Heitz 2014).
template <Lanes F>
F smith_lambda(const Vec2<F>& alpha, const Vec3<F>& w) {
  return 0.5f * sqrt(1.f + (square(alpha.x * w.x) + square(alpha.y * w.y)) / (w.z * w.z + kTiny)) - 0.5f;
}

/// Samples a microfacet normal in proportion to the area that it shows to `wo` (Dupuy and Benyoub 2023).
template <Lanes F>
Vec3<F> sample_visible_normal(const Vec2<F>& alpha, const Vec3<F>& wo, const Vec2<F>& u) {
  const Vec3<F> stretch{alpha.x, alpha.y, 1.f};
  const Vec3<F> view = normalize(wo * stretch);
  const Vec3<F> halfway = to_cap(u, 1.f + view.z) + view;
  return normalize(Vec3<F>{halfway.x, halfway.y, max(halfway.z, 1e-6f)} * stretch);
}

}  // namespace sfumato
