#pragma once

#include "math/vector.hpp"

namespace sfumato {

/// White fibres standing on a surface: f * cos(theta_i), with the distribution of Conty and Kulla (2017) and the
/// masking of Neubelt and Pettineo (2013). `wo` and `wi` are above the horizon of the shading basis.
template <Lanes F>
[[gnu::noinline]] F sheen_reflection(F roughness, const Vec3<F>& wo, const Vec3<F>& wi) {
  const F sharpness = 1.f / max(roughness * roughness, 0.02f);
  const F sine_squared = max(1.f - square(normalize(wo + wi).z), 1e-8f);
  const F fibres = (2.f + sharpness) * exp(0.5f * sharpness * log(sine_squared)) * (0.5f / kPi);
  return fibres * wi.z / (4.f * (wi.z + wo.z - wi.z * wo.z));
}

}  // namespace sfumato
