// Running sums over the samples of each pixel.
#pragma once

#include <vector>

#include "math/vector.hpp"
#include "sfumato/types.hpp"

namespace sfumato {

struct PixelAccumulator {
  Float4 sum{};       ///< Radiance and alpha.
  Float4 scatter{};   ///< The variance of a sample, times the count less the runs that they came in.
  Float4 contrast{};  ///< Where two independent patterns share the samples: the first's sum less the second's.
  float cost = 0;     ///< Work done, in surfaces shaded.
  std::uint32_t count = 0;
  std::uint32_t second_count = 0;
  std::uint32_t runs = 0;
};

/// What the denoiser is guided by: the first surface on each path that is not a mirror or clear glass.
struct DenoisingFeatures {
  Rgb<float> albedo{};
  Vec3<float> normal{};

  DenoisingFeatures& operator+=(const DenoisingFeatures& more) {
    return *this = {albedo + more.albedo, normal + more.normal};
  }
};

/// Of the camera rays that met a shadow catcher.
struct ShadowCatch {
  Float4 backdrop{};  ///< Radiance and alpha behind it.
  float rays = 0;
  float unblocked = 0;  ///< Direct light on it if nothing were in the way, in luminance.
  float lit = 0;        ///< The part that did arrive.

  ShadowCatch& operator+=(const ShadowCatch& more) {
    for (int i = 0; i < 4; ++i) backdrop[i] += more.backdrop[i];
    return *this = {backdrop, rays + more.rays, unblocked + more.unblocked, lit + more.lit};
  }

  /// The radiance and alpha that these rays add, if `share` of the light arrives: a shadow is black and opaque.
  [[nodiscard]] Float4 seen(float share) const {
    return {backdrop[0] * share, backdrop[1] * share, backdrop[2] * share, mix(rays, backdrop[3], share)};
  }
  [[nodiscard]] float lit_fraction() const { return unblocked > 0 ? min(lit / unblocked, 1) : 1; }
};

struct Film {
  Size size;
  std::vector<PixelAccumulator> pixels;     ///< Rows from the top.
  std::vector<DenoisingFeatures> features;  ///< Empty if there is no denoising.
  std::vector<ShadowCatch> catches;         ///< Empty if there is no shadow catcher.
};

}  // namespace sfumato
