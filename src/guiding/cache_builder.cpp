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

}  // namespace

CacheBuilder::CacheBuilder(std::span<const PositionSample> positions, double paths_to_come, bool has_motion) {
  const double samples = double(positions.size()) * paths_to_come;
  const double per_cell = kSamplesPerCellScale * std::cbrt(samples);
  const VoxelGrid middle = fit_grid(positions);
  grid_ = {middle.centre, 4 * middle.median_distance, 0,
           has_motion ? static_cast<float>(std::ceil(std::pow(samples, 0.25) / 10)) : 0};

  // So few positions are polled that half of them have company in a cell of the wanted size, by Poisson's law.
  std::vector<PositionSample> poll;
  const double stride = max(paths_to_come > 0 ? per_cell / (std::numbers::ln2 * paths_to_come) : 1, 1);
  for (double at = 0; at < double(positions.size()); at += stride)
    poll.push_back(positions[static_cast<std::size_t>(at)]);
  const double wanted = 1 - std::exp(-per_cell * double(poll.size()) / samples);
  for (float low = grid_.radius / kMaxCellsInRadius, high = grid_.radius; high > 1.1f * low;) {
    grid_.cell_size = sqrt(low) * sqrt(high);
    (fraction_in_company(grid_, poll) < wanted ? low : high) = grid_.cell_size;
  }
  slots_.resize(std::bit_ceil(static_cast<std::size_t>(32 * samples / per_cell)));
}

std::uint32_t CacheBuilder::find_or_add(std::uint32_t hash) {
  for (std::size_t slot = hash >> 1;; ++slot) {
    std::uint32_t& cell = slots_[slot & (slots_.size() - 1)];
    if (cell == 0 && 2 * cells_.size() < slots_.size()) {
      cell = cells_.size();
      cells_.push_back({.hash = hash});
    }
    if (cell == 0 || cells_[cell].hash == hash) return cell;
  }
}

std::vector<VisibilityProbe> CacheBuilder::add(std::span<const IrradianceSample> samples) {
  std::vector<VisibilityProbe> probes;
  probes.reserve(samples.size());
  for (const IrradianceSample& sample : samples) {
    const std::uint32_t number = find_or_add(grid_.key(sample.position, sample.normal, sample.time).hash);
    if (number == 0) continue;
    Cell& cell = cells_[number];
    for (std::uint32_t depth = 0; depth < kCachedDepths; ++depth) cell.sums[depth] += sample.radiance[depth];
    if (cell.count++ == 0) {
      cell.first_position = sample.position;
      cell.first_normal = sample.normal;
      continue;
    }
    // The ends are raised as far as a surface with these two normals would bulge between them.
    const Vec3<float> between = cell.first_position - sample.position;
    const float rise = max(dot(cell.first_normal - sample.normal, between), 0) * 0.5f;
    const Vec3<float> from = sample.position + sample.normal * rise,
                      way = between + (cell.first_normal - sample.normal) * rise;
    probes.push_back({{from, normalize(way), sample.time}, length(way), number});
  }
  return probes;
}

RadianceCache CacheBuilder::finish(double samples_per_pixel) const {
  std::vector<const Cell*> kept{&cells_.front()};
  for (const Cell& cell : cells_) {
    if (cell.count >= kMinSamplesInCell && !cell.is_divided && std::isfinite(mean(cell.sums.front())))
      kept.push_back(&cell);
  }
  RadianceCache cache{.grid = grid_,
                      .min_footprint = static_cast<float>(
                          kMinFootprint * std::pow(max(samples_per_pixel / kSamplesOfMinFootprint, 1), 0.25)),
                      .slots = std::vector<std::uint32_t>(std::bit_ceil(kSlotsPerCell * kept.size())),
                      .slot_shift = 32 - std::countr_zero(cache.slots.size()),
                      .cells = static_cast<std::uint32_t>(kept.size()),
                      .entries = std::vector<CacheEntry<float>>(kCachedDepths * kept.size())};
  for (std::uint32_t number = 1; number < kept.size(); ++number) {
    const Cell& cell = *kept[number];
    std::uint32_t& slot = cache.slots[cell.hash >> cache.slot_shift];
    if (kept[slot]->count < cell.count) slot = number;
    for (std::uint32_t depth = 0; depth < kCachedDepths; ++depth) {
      cache.entries[depth * kept.size() + number] = {cell.sums[depth] / to_float(cell.count), cell.hash};
    }
  }
  return cache;
}

}  // namespace sfumato
