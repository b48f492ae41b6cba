#pragma once

#include "math/vector.hpp"

namespace sfumato {

/// The weight that blends reflectance from its value at normal incidence to that at grazing (Schlick 1994).
template <Lanes F>
F schlick_weight(F cosine) {
  const F rest = saturate(1.f - cosine);
  return square(square(rest)) * rest;
}

/// `eta` is the index of refraction beyond the surface over that on the viewer's side, here and below.
template <Lanes F>
F normal_incidence_reflectance(F eta) {
  return square((eta - 1.f) / (eta + 1.f));
}

/// The cosine of the refracted ray, by Snell's law. It is 0 under total internal reflection.
template <Lanes F>
F refracted_cosine(F cosine, F eta) {
  return safe_sqrt(1.f - (1.f - cosine * cosine) / (eta * eta));
}

/// Fresnel's equations, for unpolarised light.
template <Lanes F>
F dielectric_reflectance(F cosine, F refracted, F eta) {
  const F perpendicular = (cosine - eta * refracted) / (cosine + eta * refracted + kTiny);
  const F parallel = (eta * cosine - refracted) / (eta * cosine + refracted + kTiny);
  return 0.5f * (perpendicular * perpendicular + parallel * parallel);
}

/// Refracts `wo` through a surface whose `normal` is on the side of `wo`.
template <Lanes F>
Vec3<F> refract(const Vec3<F>& wo, const Vec3<F>& normal, F eta) {
  const F cosine = dot(wo, normal);
  return normal * (cosine / eta - refracted_cosine(cosine, eta)) - wo / eta;
}

}  // namespace sfumato
