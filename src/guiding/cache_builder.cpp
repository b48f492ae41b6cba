#include "guiding/cache_builder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "guiding/partition.hpp"

namespace sfumato {
namespace {

/// A typical cell gets this times the cube root of all samples, so that cells both shrink and fill as the budget grows.
constexpr double kSamplesPerCellScale = 0.8;
constexpr std::uint32_t kMinSamplesInCell = 6;

/// RadianceCache::min_footprint at this many samples a pixel. The bias falls with its square, so it grows with their
/// fourth root to keep pace with the noise.
constexpr double kMinFootprint = 1.5;
constexpr double kSamplesOfMinFootprint = 64;

/// In cell sizes: high enough to be seen over a bulge of the surface, and low enough that a wall hides it.
constexpr float kAnchorHeight = 0.2f;

constexpr float kMaxCellsInRadius = 2000;
constexpr std::size_t kSlotsPerCell = 8;

/// The fraction of `positions` that share their cell with another.
double fraction_in_company(const CacheGrid& grid, std::span<const PositionSample> positions) {
  std::vector<std::uint32_t> keys;
  for (const PositionSample& sample : positions)
    keys.push_back(grid.key(sample.position, sample.normal, sample.time).hash);
  std::ranges::sort(keys);
  std::size_t count = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    count += (i > 0 && keys[i - 1] == keys[i]) || (i + 1 < keys.size() && keys[i + 1] == keys[i]) ? 1 : 0;
  }
  return double(count) / double(max<std::size_t>(keys.size(), 1));
}

VisibilityProbe probe_between(const Vec3<float>& from, const Vec3<float>& to, float time) {
  return {{from, normalize(to - from), time}, length(to - from)};
}

}  // namespace

Vec3<float> CacheBuilder::Cell::anchor() const { return position + normal * (kAnchorHeight * key.cell_size); }

CacheBuilder::CacheBuilder(std::span<const PositionSample> positions, double future_path_ratio, bool has_motion) {
  const double samples = double(positions.size()) * future_path_ratio;
  const double per_cell = kSamplesPerCellScale * std::cbrt(samples);
  const VoxelGrid middle = fit_grid(positions);
  grid_ = {middle.centre, 4 * middle.median_distance, 0,
           has_motion ? static_cast<float>(std::ceil(std::pow(samples, 0.25) / 10)) : 0};

  // So few positions are polled that half of them have company in a cell of the wanted size, by Poisson's law.
  std::vector<PositionSample> poll;
  const auto stride = static_cast<std::size_t>(max(per_cell / (std::numbers::ln2 * future_path_ratio), 1));
  for (std::size_t i = 0; i < positions.size(); i += stride) poll.push_back(positions[i]);
  const double wanted = 1 - std::exp(-per_cell * double(poll.size()) / samples);
  for (float low = grid_.radius / kMaxCellsInRadius, high = grid_.radius; high > 1.1f * low;) {
    grid_.cell_size = sqrt(low) * sqrt(high);
    (fraction_in_company(grid_, poll) < wanted ? low : high) = grid_.cell_size;
  }
  slots_.resize(std::bit_ceil(static_cast<std::size_t>(32 * samples / per_cell)));
}

std::uint32_t CacheBuilder::find_or_add(const IrradianceSample& sample) {
  const CacheKey<float> key = grid_.key(sample.position, sample.normal, sample.time);
  for (std::size_t slot = key.hash >> 1;; ++slot) {
    std::uint32_t& cell = slots_[slot & (slots_.size() - 1)];
    if (cell == 0 && 2 * cells_.size() < slots_.size()) {
      cell = cells_.size();
      cells_.push_back({key, sample.position, sample.normal});
    }
    if (cell == 0 || cells_[cell].key.hash == key.hash) return cell;
  }
}

PlacedSamples CacheBuilder::place(std::vector<IrradianceSample> samples) {
  PlacedSamples placed{std::move(samples)};
  placed.cells.reserve(placed.samples.size());
  placed.probes.reserve(placed.samples.size());
  for (const IrradianceSample& sample : placed.samples) {
    placed.cells.push_back(find_or_add(sample));
    placed.probes.push_back(probe_between(sample.position, cells_[placed.cells.back()].anchor(), sample.time));
  }
  return placed;
}

void CacheBuilder::add(const PlacedSamples& placed) {
  for (std::size_t i = 0; i < placed.samples.size(); ++i) {
    if (placed.cells[i] >= sums_.size()) sums_.resize(placed.cells[i] + 1);
    if (placed.is_blocked[i]) continue;
    CellSums& sums = sums_[placed.cells[i]];
    for (std::uint32_t depth = 0; depth < kCachedDepths; ++depth)
      sums.radiance[depth] += placed.samples[i].radiance[depth];
    ++sums.count;
  }
}

std::vector<bool> CacheBuilder::find_open_cells(std::span<const std::uint32_t> numbers,
                                                const TraceProbes& trace_probes) const {
  std::vector<bool> is_open(numbers.size(), grid_.time_bins == 0);
  if (grid_.time_bins > 0) return is_open;

  // A wall that crosses the plane within the cube hides at least one of the cube's corners, as projected onto the
  // plane.
  constexpr std::size_t kCorners = 8;
  std::vector<VisibilityProbe> probes;
  for (const std::uint32_t number : numbers) {
    const Cell& cell = cells_[number];
    const Vec3<float> place = (cell.position - grid_.centre) / cell.key.cell_size + splat(CacheGrid::kOrigin);
    for (std::uint32_t corner = 0; corner < kCorners; ++corner) {
      // The corners are moved out a little, since `place` is rounded.
      const auto to_face = [&](float along, std::uint32_t bit) {
        return floor(along) - along + (has(corner, bit) ? 1.01f : -0.01f);
      };
      const Vec3<float> way =
          Vec3<float>{to_face(place.x, 1), to_face(place.y, 2), to_face(place.z, 4)} * cell.key.cell_size;
      const Vec3<float> on_plane = cell.position + way - cell.normal * dot(way, cell.normal);
      probes.push_back(probe_between(cell.anchor(), mix(on_plane, cell.anchor(), 1e-3f), 0));
    }
  }
  const std::vector<bool> is_blocked = trace_probes(probes);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    if (is_blocked[i]) is_open[i / kCorners] = false;
  }
  return is_open;
}

RadianceCache CacheBuilder::finish(double samples_per_pixel, const TraceProbes& trace_probes) const {
  std::vector<std::uint32_t> kept;
  for (std::uint32_t number = 1; number < sums_.size(); ++number) {
    if (sums_[number].count >= kMinSamplesInCell && std::isfinite(mean(sums_[number].radiance.front())))
      kept.push_back(number);
  }
  // Where two cells meet in one slot, the later wins.
  std::ranges::sort(kept, {}, [&](std::uint32_t number) { return std::pair{sums_[number].count, number}; });
  const std::vector<bool> is_open = find_open_cells(kept, trace_probes);

  RadianceCache cache;
  cache.grid = grid_;
  cache.min_footprint =
      static_cast<float>(kMinFootprint * std::pow(max(samples_per_pixel / kSamplesOfMinFootprint, 1), 0.25));
  cache.cells = kept.size() + 1;
  cache.slots.resize(std::bit_ceil(kSlotsPerCell * cache.cells));
  cache.slot_shift = 32 - std::countr_zero(cache.slots.size());
  cache.entries.resize(std::size_t{kCachedDepths} * cache.cells);
  for (std::uint32_t i = 0; i < kept.size(); ++i) {
    const Cell& cell = cells_[kept[i]];
    const CellSums& sums = sums_[kept[i]];
    cache.slots[cell.key.hash >> cache.slot_shift] = i + 1;
    for (std::uint32_t depth = 0; depth < kCachedDepths; ++depth) {
      cache.entries[depth * cache.cells + i + 1] = {sums.radiance[depth] / to_float(sums.count), cell.key.hash,
                                                    cell.anchor(),
                                                    is_open[i] ? kAnchorHeight * cell.key.cell_size : kInfinity};
    }
  }
  return cache;
}

}  // namespace sfumato
