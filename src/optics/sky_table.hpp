#pragma once

#include "math/warp.hpp"

namespace sfumato {

/// A density over an equirectangular picture, cut into side x side cells.
struct SkyTable {
  int levels = 0;  ///< side = 2^levels
  /// A quadtree, level after level, in which node i has children 4i + 1 to 4i + 4. Each holds the odds of its left
  /// half, then of the top within the left, then of the top within the right.
  const Vec4<float>* odds = nullptr;
  const float* density = nullptr;  ///< Of each cell, per unit area of the picture; rows from the top.

  /// Warps `u` level by level, which keeps a pattern well spread (Clarberg et al. 2005).
  template <Lanes F>
  [[nodiscard]] Vec2<F> sample(Vec2<F> u) const {
    Uint<F> node = 0U;
    Vec2<F> cell{};
    for (int level = 0; level < levels; ++level) {
      const Vec4<F> split = gather(odds, node);
      const Choice<F> left = choose(u.x, split.x);
      const Choice<F> top = choose(u.y, select(left.yes, split.y, split.z));
      const Vec2<F> step{select(left.yes, F{0.f}, F{1.f}), select(top.yes, F{0.f}, F{1.f})};
      node = (node << 2) + to_uint(1.f + step.x + 2.f * step.y);
      cell = cell * 2.f + step;
      u = {left.rest, top.rest};
    }
    // The margin keeps rounding from moving the point into a neighbour of quite another density.
    return (cell + Vec2<F>{clamp(u.x, 1e-3f, 0.999f), clamp(u.y, 1e-3f, 0.999f)}) * (1 / side());
  }

  /// Per solid angle, of the `direction` that `uv` stands for.
  template <Lanes F>
  [[nodiscard]] F pdf(const Vec2<F>& uv, const Vec3<F>& direction) const {
    const auto cell = [&](F coordinate) { return floor(clamp(coordinate, 0.f, kOneBelow) * side()); };
    const F ring = sqrt(square(direction.x) + square(direction.z));
    return gather(density, to_uint(cell(uv.y) * side() + cell(uv.x))) / (2 * kPi * kPi * max(ring, 1e-6f));
  }

  [[nodiscard]] float side() const { return static_cast<float>(1 << levels); }
};

}  // namespace sfumato
