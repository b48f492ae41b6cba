#pragma once

#include "math/warp.hpp"

namespace sfumato {

/// A density over an equirectangular picture of 2^levels by 2^(levels - 1) cells. It runs bilinearly between their
/// centres, as the picture's own light does, so even a sun of one texel is followed exactly.
struct EnvironmentDistribution {
  int levels = 0;
  /// A quadtree, level after level, in which node i has children 4i + 1 to 4i + 4. Each holds the probability of its
  /// left half, then of the top within the left, then of the top within the right. The root's bottom half is empty.
  const Vec4<float>* probability = nullptr;
  /// The density at each cell's centre, per unit area of the picture. Rows run from the top, with a border of one cell.
  const float* density = nullptr;

  /// Warps `u` level by level, which keeps samples stratified (Clarberg et al. 2005), then by a tent about the cell.
  template <Lanes F>
  [[nodiscard]] Vec2<F> sample(Vec2<F> u) const {
    Uint<F> node = 0U;
    Vec2<F> cell{};
    for (int level = 0; level < levels; ++level) {
      const Vec4<F> split = gather(probability, node);
      const Choice<F> left = choose(u.x, split.x);
      const Choice<F> top = choose(u.y, select(left.yes, split.y, split.z));
      node = (node << 2) + select(left.yes, Uint<F>{1U}, 2U) + select(top.yes, Uint<F>{0U}, 2U);
      cell = cell * 2.f + Vec2<F>{select(left.yes, F{0.f}, 1.f), select(top.yes, F{0.f}, 1.f)};
      u = {left.rest, top.rest};
    }
    const F across = (cell.x + 2.f * to_tent(u.x) - 0.5f) * (1 / width());
    const F down = abs(cell.y + 2.f * to_tent(u.y) - 0.5f) * (2 / width());
    return {across - floor(across), min(down, 2.f - down)};
  }

  /// The density per solid angle of `direction`, whose place in the picture is `uv`.
  template <Lanes F>
  [[nodiscard]] F pdf(const Vec2<F>& uv, const Vec3<F>& direction) const {
    const Vec2<F> place{saturate(uv.x) * width() + 0.5f, saturate(uv.y) * (width() / 2) + 0.5f};
    const Uint<F> corner = to_uint(floor(place.y) * (width() + 2) + floor(place.x));
    const auto along = [&](const float* row) {
      return mix(gather(row, corner), gather(row + 1, corner), place.x - floor(place.x));
    };
    const F ring = sqrt(square(direction.x) + square(direction.z));
    return mix(along(density), along(density + (1 << levels) + 2), place.y - floor(place.y)) /
           (2 * kPi * kPi * max(ring, 1e-6f));
  }

  [[nodiscard]] float width() const { return static_cast<float>(1 << levels); }
};

}  // namespace sfumato
