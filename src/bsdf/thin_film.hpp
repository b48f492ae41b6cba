// Iridescence: interference in a thin film, integrated over the spectrum (Belcour and Barla 2017).
#pragma once

#include "bsdf/fresnel.hpp"

namespace sfumato {

/// What the eye makes of a spectrum cos(2 pi path / wavelength), with `path` in nanometres. The colour matching
/// functions are fitted with Gaussians, whose Fourier transforms these are.
template <Lanes F>
Rgb<F> interference_color(F path) {
  const F phase = path * (2 * kPi * 1e-9f);
  const auto band = [&](float height, float centre, float variance) {
    return height * sqrt(2 * kPi * variance) / 1.0685e-7f * cos(centre * phase) * exp(-variance * phase * phase);
  };
  const Vec3<F> xyz{band(5.4856e-13f, 1.6810e6f, 4.3278e9f) + band(9.7470e-14f, 2.2399e6f, 4.5282e9f),
                    band(4.4201e-13f, 1.7953e6f, 9.3046e9f), band(5.2481e-13f, 2.2084e6f, 6.6121e9f)};
  return {dot(xyz, {3.2404542f, -1.5371385f, -0.4985314f}), dot(xyz, {-0.9692660f, 1.8760108f, 0.0415560f}),
          dot(xyz, {0.0556434f, -0.2040259f, 1.0572252f})};
}

/// Reflectance of a film of index `ior`, `thickness` nanometres deep, on a base that reflects `base` head-on in air.
template <Lanes F>
[[gnu::noinline]] Rgb<F> thin_film_reflectance(F cosine, F ior, F thickness, const Rgb<F>& base) {
  const F inside = refracted_cosine(cosine, ior);
  const F top = mix(normal_incidence_reflectance(ior), 1.f, schlick_weight(cosine));
  const Rgb<F> first = interference_color(2.f * ior * thickness * inside);
  const Rgb<F> second = interference_color(4.f * ior * thickness * inside);

  const auto airy_sum = [&](F head_on, F first_order, F second_order) {
    const F amplitude = sqrt(min(head_on, 0.9999f));
    const F base_ior = (1.f + amplitude) / (1.f - amplitude);
    const F bottom = mix(normal_incidence_reflectance(base_ior / ior), 1.f, schlick_weight(inside));
    const F round_trip = min(top * bottom, 0.9999f);
    const F from_below = square(1.f - top) * bottom / (1.f - round_trip);
    // Reflection from a denser medium turns the phase by half a wave.
    const F echo = sqrt(round_trip) * select(base_ior < ior, F{1.f}, F{-1.f});
    return saturate(top + from_below + 2.f * (from_below - 1.f + top) * echo * (first_order + echo * second_order));
  };
  return {airy_sum(base.x, first.x, second.x), airy_sum(base.y, first.y, second.y),
          airy_sum(base.z, first.z, second.z)};
}

}  // namespace sfumato
