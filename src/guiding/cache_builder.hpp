#pragma once

#include <functional>
#include <span>
#include <vector>

#include "guiding/training_samples.hpp"
#include "math/ray.hpp"

namespace sfumato {

/// Asks whether two points see each other.
struct VisibilityProbe {
  Ray<float> ray;
  float distance;
};

/// Returns whether each is blocked.
using TraceProbes = std::function<std::vector<bool>(std::span<const VisibilityProbe>)>;

/// Training samples on their way into the cache.
struct PlacedSamples {
  std::vector<IrradianceSample> samples;
  std::vector<std::uint32_t> cells{};
  std::vector<VisibilityProbe> probes{};  ///< From each to its cell's anchor.
  std::vector<bool> is_blocked{};         ///< For the caller to fill in.
};

/// Averages training samples into a RadianceCache. One thread may call place() while another calls add().
class CacheBuilder {
 public:
  /// `positions` are those of some training paths, and `future_path_ratio` times as many will give the samples.
  CacheBuilder(std::span<const PositionSample> positions, double future_path_ratio, bool has_motion);

  /// Finds each sample's cell. The first sample of a cell sets its anchor.
  PlacedSamples place(std::vector<IrradianceSample> samples);

  void add(const PlacedSamples& placed);

  /// For a picture with this many samples a pixel.
  [[nodiscard]] RadianceCache finish(double samples_per_pixel, const TraceProbes& trace_probes) const;

 private:
  struct Cell {
    CacheKey<float> key{};
    Vec3<float> position{}, normal{};  ///< Of its first sample.

    [[nodiscard]] Vec3<float> anchor() const;
  };

  struct CellSums {
    std::array<Rgb<float>, kCachedDepths> radiance{};
    std::uint32_t count = 0;
  };

  /// By open addressing. 0 if the table is too full for another.
  std::uint32_t find_or_add(const IrradianceSample& sample);

  /// Whether the plane of each of these cells' first samples sees the anchor, throughout the cell.
  [[nodiscard]] std::vector<bool> find_open_cells(std::span<const std::uint32_t> numbers,
                                                  const TraceProbes& trace_probes) const;

  CacheGrid grid_;
  std::vector<std::uint32_t> slots_;
  std::vector<Cell> cells_{Cell{}};
  std::vector<CellSums> sums_;
};

}  // namespace sfumato
