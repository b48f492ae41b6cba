#pragma once

#include "math/warp.hpp"

namespace sfumato {

/// Densities over a square that is cut into side x side cells, one after another.
struct CellTables {
  int levels = 0;  ///< side = 2^levels
  /// Quadtrees, level after level, in which node i has children 4i + 1 to 4i + 4. Each holds the odds of its left
  /// half, then of the top within the left, then of the top within the right.
  const Vec4<float>* odds = nullptr;
  const float* density = nullptr;  ///< Of each cell, per unit area of the square; rows from the top.

  /// Warps `u` level by level, which keeps a pattern well spread (Clarberg et al. 2005). The result is in cells.
  template <Lanes F>
  [[nodiscard]] Vec2<F> descend(Uint<F> table, Vec2<F>& u) const {
    const Uint<F> root = table * (cells() / 3);
    Uint<F> node = 0U;
    Vec2<F> cell{};
    for (int level = 0; level < levels; ++level) {
      const Vec4<F> split = gather(odds, root + node);
      const Choice<F> left = choose(u.x, split.x);
      const Choice<F> top = choose(u.y, select(left.yes, split.y, split.z));
      const Vec2<F> step{select(left.yes, F{0.f}, F{1.f}), select(top.yes, F{0.f}, F{1.f})};
      node = (node << 2) + to_uint(1.f + step.x + 2.f * step.y);
      cell = cell * 2.f + step;
      u = {left.rest, top.rest};
    }
    return cell;
  }

  template <Lanes F>
  [[nodiscard]] Vec2<F> cell_at(const Vec2<F>& place) const {
    return {floor(clamp(place.x, 0.f, kOneBelow) * side()), floor(clamp(place.y, 0.f, kOneBelow) * side())};
  }
  template <Lanes F>
  [[nodiscard]] Uint<F> number_of(const Vec2<F>& cell) const {
    return to_uint(cell.y * side() + cell.x);
  }

  [[nodiscard]] float side() const { return static_cast<float>(1 << levels); }
  [[nodiscard]] std::uint32_t cells() const { return 1U << 2 * levels; }
};

/// A density over an equirectangular picture. A sun can be far smaller than a cell, so bright cells are cut again.
struct SkyTable {
  CellTables coarse;  ///< Just one.
  CellTables fine;    ///< The first is even.
  const std::uint32_t* fine_of_cell = nullptr;

  template <Lanes F>
  [[nodiscard]] Vec2<F> sample(Vec2<F> u) const {
    const Vec2<F> cell = coarse.descend<F>(0U, u);
    // The margin keeps rounding from moving the point into a neighbour of quite another density.
    const auto within = [&] { return Vec2<F>{clamp(u.x, 2e-3f, 0.998f), clamp(u.y, 2e-3f, 0.998f)}; };
    const Uint<F> table = gather(fine_of_cell, coarse.number_of(cell));
    Vec2<F> place = within();
    if (any(table != 0U)) {
      const Vec2<F> fine_cell = fine.descend<F>(table, u);
      place = select(table != 0U, (fine_cell + within()) * (1 / fine.side()), place);
    }
    return (cell + place) * (1 / coarse.side());
  }

  /// Per solid angle, of the `direction` that `uv` stands for.
  template <Lanes F>
  [[nodiscard]] F pdf(const Vec2<F>& uv, const Vec3<F>& direction) const {
    const Vec2<F> cell = coarse.cell_at(uv);
    F density = gather(coarse.density, coarse.number_of(cell));
    if (const Uint<F> table = gather(fine_of_cell, coarse.number_of(cell)); any(table != 0U)) {
      const Vec2<F> fine_cell = fine.cell_at(uv * coarse.side() - cell);
      density = density * gather(fine.density, table * fine.cells() + fine.number_of(fine_cell));
    }
    const F ring = sqrt(square(direction.x) + square(direction.z));
    return density / (2 * kPi * kPi * max(ring, 1e-6f));
  }
};

}  // namespace sfumato
