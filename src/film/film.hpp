// Running sums over the samples of each pixel.
#pragma once

#include <vector>

#include "math/vector.hpp"
#include "sfumato/types.hpp"

namespace sfumato {

struct PixelAccumulator {
  Float4 sum{};                 ///< Radiance and alpha.
  Float4 squared_deviations{};  ///< The variance of one sample, times `count - runs`.
  Float4 contrast{};            ///< The first sequence's sum less the second's, if there are two.
  float cost = 0;               ///< Work done, in surfaces shaded.
  std::uint32_t count = 0;
  std::uint32_t second_count = 0;  ///< The samples that came from the second sequence.
  std::uint32_t runs = 0;          ///< The groups that samples came in. Each deviates about its own mean.
};

/// The denoiser's auxiliary inputs, from the first surface on each path that is not a mirror or clear glass.
struct DenoisingFeatures {
  Rgb<float> albedo{};
  Vec3<float> normal{};

  DenoisingFeatures& operator+=(const DenoisingFeatures& more) {
    return *this = {albedo + more.albedo, normal + more.normal};
  }
};

/// Sums over the camera rays that met a shadow catcher.
struct ShadowCatch {
  Float4 backdrop{};  ///< Radiance and alpha behind the catcher.
  float rays = 0;
  float unblocked = 0;  ///< The luminance of direct light on the catcher, with no shadows.
  float lit = 0;        ///< The part of that light which arrived.

  ShadowCatch& operator+=(const ShadowCatch& more) {
    for (int i = 0; i < 4; ++i) backdrop[i] += more.backdrop[i];
    return *this = {backdrop, rays + more.rays, unblocked + more.unblocked, lit + more.lit};
  }

  /// The radiance and alpha that these rays add, if `lit_part` of the light arrives: a shadow is black and opaque.
  [[nodiscard]] Float4 seen(float lit_part) const {
    return {backdrop[0] * lit_part, backdrop[1] * lit_part, backdrop[2] * lit_part, mix(rays, backdrop[3], lit_part)};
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
