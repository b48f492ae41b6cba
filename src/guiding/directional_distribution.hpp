// Path guiding: a learned density over the directions from which light reaches a spatial cell (Jensen 1995, Müller et
// al. 2017).
#pragma once

#include "guiding/spatial_grid.hpp"
#include "math/basis.hpp"
#include "math/warp.hpp"

namespace sfumato {

/// Directions fall in a square of bins of equal solid angle, by Lambert's azimuthal projection about the cell's Side.
/// The square holds the hemisphere and a little more.
namespace directional {

inline constexpr std::uint32_t kWidth = 16;
inline constexpr std::uint32_t kBins = kWidth * kWidth;
inline constexpr float kBinSolidAngle = 8.f / kBins;

/// One cell's distribution, as a tabulated inverse CDF. A sample picks one of its entries uniformly, with no search.
struct Table {
  std::array<std::uint8_t, kBins> inverse_cdf;  ///< The bin of each entry. Neighbours have neighbouring bins.
  std::array<std::uint8_t, kBins> bin_weights;  ///< How many entries each bin has.
};

/// The direction at `place`, which is measured in bins from the square's corner.
template <Lanes F>
Vec3<F> direction_at(const Vec2<F>& place) {
  const Vec2<F> on_disk{place.x * (2.f / kWidth) - 1.f, place.y * (2.f / kWidth) - 1.f};
  const F drop = square(on_disk.x) + square(on_disk.y);
  const F spread = safe_sqrt(2.f - drop);
  return {on_disk.x * spread, on_disk.y * spread, 1.f - drop};
}

/// The bin of a direction, or kBins if it is in none.
template <Lanes F>
Uint<F> bin_of(const Vec3<F>& direction) {
  constexpr float kHalf = kWidth / 2.f;
  const F scale = kHalf / sqrt(max(1.f + direction.z, 1e-3f));
  const Vec2<F> place{direction.x * scale, direction.y * scale};
  const Mask<F> inside = max(abs(place.x), abs(place.y)) < kHalf - 1e-4f && direction.z > -0.99f;
  return to_uint(select(inside, floor(place.y + kHalf) * (2 * kHalf) + floor(place.x + kHalf), F{4 * kHalf * kHalf}));
}

}  // namespace directional

/// Draws a diffuse lobe's directions from each lane's cell, mixed with the cosine. It stands in for CosineSampling.
template <class F>
struct GuidedSampling {
  const directional::Table* tables = nullptr;  ///< Null if no lane is guided; the rest is then unset.
  Uint<F> cell;
  Side<F> side;
  F guided_fraction;  ///< Below 1, so that the cosine still finds whatever training has missed.

  [[nodiscard]] Vec3<F> sample(const Basis<F>& basis, const Vec2<F>& u) const {
    if (tables == nullptr) return basis.to_world(to_cosine_hemisphere(u));
    const Choice<F> guided = choose(u.x, guided_fraction);
    const F place = guided.rest * to_float(directional::kBins);
    const Uint<F> bin = read(to_uint(place));
    const Vec2<F> in_square{to_float(bin & (directional::kWidth - 1)) + (place - floor(place)),
                            to_float(bin >> 4) + u.y};
    return select(guided.yes, side.to_world(directional::direction_at(in_square)),
                  basis.to_world(to_cosine_hemisphere(Vec2<F>{guided.rest, u.y})));
  }

  [[nodiscard]] F pdf(const Vec3<F>& wi, F cosine_pdf) const {
    if (tables == nullptr) return cosine_pdf;
    const Uint<F> bin = directional::bin_of(side.to_local(wi));
    const F weight = select(bin < directional::kBins, to_float(read(bin | directional::kBins)), F{0.f});
    return mix(cosine_pdf, weight * (1 / (directional::kBins * directional::kBinSolidAngle)), guided_fraction);
  }

 private:
  [[nodiscard]] Uint<F> read(Uint<F> offset) const {
    static_assert(sizeof(directional::Table) == 1 << 9);
    return gather(reinterpret_cast<const std::uint8_t*>(tables), (cell << 9) + offset);
  }
};

}  // namespace sfumato
