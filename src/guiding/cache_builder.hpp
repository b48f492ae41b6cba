#pragma once

#include <span>
#include <vector>

#include "guiding/training_samples.hpp"
#include "math/ray.hpp"

namespace sfumato {

/// Asks whether two points of one cell see each other.
struct VisibilityProbe {
  Ray<float> ray;
  float distance;
  std::uint32_t cell;
};

/// Averages training samples into a RadianceCache.
///
/// A floor may run under a thin wall, from a lit room into a dark one. So each sample is probed against its cell's
/// first, and a cell in which any two do not see each other is left out: paths that land there go on.
class CacheBuilder {
 public:
  /// `positions` are those of some training paths, and `paths_to_come` times as many will give the samples.
  CacheBuilder(std::span<const PositionSample> positions, double paths_to_come, bool has_motion);

  /// Returns the probes to trace.
  std::vector<VisibilityProbe> add(std::span<const IrradianceSample> samples);

  /// For the cell of a probe that was blocked.
  void leave_out(std::uint32_t cell) { cells_[cell].is_divided = true; }

  /// For a picture with this many samples a pixel.
  [[nodiscard]] RadianceCache finish(double samples_per_pixel) const;

 private:
  struct Cell {
    std::uint32_t hash = 0;
    std::uint32_t count = 0;
    Vec3<float> first_position{}, first_normal{};
    bool is_divided = false;
    std::array<Rgb<float>, kCachedDepths> sums{};
  };

  /// By open addressing. 0 if the table is too full for another.
  std::uint32_t find_or_add(std::uint32_t hash);

  CacheGrid grid_;
  std::vector<std::uint32_t> slots_;
  std::vector<Cell> cells_{Cell{}};
};

}  // namespace sfumato
