// A cache of the light that arrives on matte surfaces, in a hashed grid (Binder, Fricke and Keller 2019). A path that
// has already been spread widely takes its diffuse light from here, and ends.
//
// The cache is biased: light is averaged over a cell, and a cell's value is itself a mean of
// samples. Both errors vanish as the budget grows, since cells get smaller, hold more samples, and serve only longer
// rays.
//
// A floor may run under a thin wall, from a lit room into a dark one. So each cell has an anchor just above its
// surface, and only points that see the anchor give light to the cell or take light from it.
#pragma once

#include <vector>

#include "math/vector.hpp"
#include "sampler/hash.hpp"

namespace sfumato {

/// Paths use the cache at depths from 1 to this. Each has values of its own, for just the bounces that are left.
inline constexpr std::uint32_t kCachedDepths = 4;

template <class F>
struct CacheKey {
  Uint<F> hash;  ///< Never 0.
  F cell_size;
};

/// Cubes that are small where the paths are, and double in size with the distance from there. Surfaces in one cube
/// share a cell only if they face the same way.
struct CacheGrid {
  /// The centre's place, in cells. The fraction keeps a floor through the centre off the cells' faces.
  static constexpr float kOrigin = 16384.37f;

  Vec3<float> centre{};
  float radius = 1;     ///< Within this of the centre, cells are smallest.
  float cell_size = 1;  ///< There.
  float time_bins = 0;  ///< Over the shutter; 0 if nothing moves.

  template <Lanes F>
  [[nodiscard]] CacheKey<F> key(const Vec3<F>& position, const Vec3<F>& normal, F time) const {
    const Vec3<F> offset{position.x - centre.x, position.y - centre.y, position.z - centre.z};
    const Uint<F> exponent = std::bit_cast<Uint<F>>(max(max_part(abs(offset)) * (2 / radius), 1.f)) & 0x7f800000U;
    const F size = std::bit_cast<F>(exponent) * cell_size;
    const auto along = [scale = 1.f / size](F coordinate) { return to_uint(coordinate * scale + kOrigin); };
    const auto facing = [](F part) { return to_uint(part * 1.3f + 1.5f); };
    const Uint<F> rest = exponent | facing(normal.x) | facing(normal.y) << 2 | facing(normal.z) << 4 |
                         to_uint(min(time, kOneBelow) * time_bins) << 6;
    return {hash(hash(hash(along(offset.x) | along(offset.y) << 16), along(offset.z)), rest) | 1U, size};
  }
};

template <class F>
struct CacheEntry {
  Rgb<F> radiance;  ///< That a white Lambertian surface reflects: the irradiance over pi.
  Uint<F> hash;     ///< Of its cell; 0 in the entry that stands for none.
  Vec3<F> anchor;
  /// How far the anchor is above a plane all of which, within the cell, is known to see it. Infinite if there is none.
  F open_height;
};

struct RadianceCache {
  CacheGrid grid;
  float min_footprint = 0;  ///< A ray uses a cell only if it has spread to this many times the cell's size.

  /// From the high bits of a key's hash to a cell. Of two cells that meet in one slot, one is left out.
  std::vector<std::uint32_t> slots;
  int slot_shift = 0;
  std::uint32_t cells = 0;
  std::vector<CacheEntry<float>> entries;  ///< All cells for depth 1, then for depth 2, and so on.

  template <class F>
  struct Lookup {
    Rgb<F> radiance;
    Mask<F> found;
    Vec3<F> anchor;
    Mask<F> must_see_anchor;  ///< The result holds only if a ray reaches the anchor.
  };

  /// `normal` is the geometric one, `footprint` is how wide the ray has spread, and `depth` is from 1 to kCachedDepths.
  template <Lanes F>
  [[nodiscard]] Lookup<F> look_up(const Vec3<F>& position, const Vec3<F>& normal, F time, F footprint,
                                  Uint<F> depth) const {
    constexpr float kFlatness = 1e-3f;  // of a cell's size
    const CacheKey<F> key = grid.key(position, normal, time);
    const CacheEntry<F> entry =
        gather(entries.data(), gather(slots.data(), key.hash >> slot_shift) + (depth - 1U) * cells);
    return {entry.radiance, entry.hash == key.hash && footprint > min_footprint * key.cell_size, entry.anchor,
            abs(dot(entry.anchor - position, normal) - entry.open_height) > kFlatness * key.cell_size};
  }
};

}  // namespace sfumato
