#include "guiding/partition.hpp"

#include <algorithm>
#include <functional>

#include "sampler/hash.hpp"

namespace sfumato {
namespace {

constexpr std::uint32_t kGridWidth = VoxelGrid::kWidth;

/// A vertex counts by its path's throughput, but at least this much, so that dim places get cells too.
constexpr float kMinVisitWeight = 0.1f;
/// A cell is split while it has more than this many times the weight that each should have on average.
constexpr float kMaxRelativeWeight = 1.5f;

using Corner = std::array<std::uint32_t, 3>;

struct Visit {
  std::array<std::uint8_t, 3> voxel;
  float weight;
  Vec3<float> normal;
};

/// A k-d tree over the voxels of one side, whose leaves it numbers.
struct Splitter {
  void split(std::span<Visit> visits, const Corner& low, const Corner& high) {
    std::array<float, 3> sum{}, squares{};
    float weight = 0;
    for (const Visit& visit : visits) {
      weight += visit.weight;
      for (int axis = 0; axis < 3; ++axis) {
        const float offset = to_float(visit.voxel[axis]) - to_float(visits.front().voxel[axis]);
        sum[axis] += visit.weight * offset;
        squares[axis] += visit.weight * offset * offset;
      }
    }
    if (weight <= max_weight) return make_cell(visits, low, high);

    for (int axis = 0; axis < 3; ++axis) squares[axis] -= square(sum[axis]) / weight;
    const auto axis = std::ranges::max_element(squares) - squares.begin();
    const std::uint32_t plane = to_uint(to_float(visits.front().voxel[axis]) + sum[axis] / weight) + 1;
    const auto above = std::ranges::partition(visits, [&](const Visit& visit) { return visit.voxel[axis] < plane; });
    if (above.empty() || above.size() == visits.size()) return make_cell(visits, low, high);

    Corner top = high, bottom = low;
    top[axis] = bottom[axis] = plane;
    split({visits.begin(), above.begin()}, low, top);
    split(above, bottom, high);
  }

  void make_cell(std::span<const Visit> visits, const Corner& low, const Corner& high) {
    const auto number = static_cast<std::uint16_t>(normals.size());
    Vec3<float> normal{};
    for (const Visit& visit : visits) normal += visit.normal;
    normals.push_back(normalize(normal));
    for (std::uint32_t z = low[2]; z < high[2]; ++z) {
      for (std::uint32_t y = low[1]; y < high[1]; ++y) {
        std::ranges::fill(voxels.subspan((z * kGridWidth + y) * kGridWidth + low[0], high[0] - low[0]), number);
      }
    }
  }

  std::span<std::uint16_t> voxels;
  std::vector<Vec3<float>>& normals;
  float max_weight;
};

}  // namespace

VoxelGrid fit_grid(std::span<const PositionSample> positions) {
  const auto median = [&](auto measure) {
    std::array<float, 1024> values;
    for (std::uint32_t i = 0; i < values.size(); ++i)
      values[i] = measure(positions[hash(i) % positions.size()].position);
    auto* const middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
  };
  const Vec3<float> centre{median(std::mem_fn(&Vec3<float>::x)), median(std::mem_fn(&Vec3<float>::y)),
                           median(std::mem_fn(&Vec3<float>::z))};
  return {centre, median([&](const Vec3<float>& position) { return max_part(abs(position - centre)); }) + kTiny};
}

Partition partition(std::span<const PositionSample> positions, std::uint32_t cells) {
  Partition result{{}, std::vector<std::uint16_t>(VoxelGrid::kVoxels), {Vec3<float>{}}};
  if (positions.empty()) return result;
  result.grid = fit_grid(positions);

  constexpr std::uint32_t kInSide = kGridWidth * kGridWidth * kGridWidth;
  std::array<std::vector<Visit>, 6> sides;
  float total = 0;
  for (const PositionSample& sample : positions) {
    const std::uint32_t voxel = result.grid.voxel(sample.position, Side{sample.normal});
    const auto along = [&](std::uint32_t stride) { return static_cast<std::uint8_t>(voxel / stride % kGridWidth); };
    const float weight = clamp(sample.throughput, kMinVisitWeight, 1.f);
    sides[voxel / kInSide].push_back(
        {{along(1), along(kGridWidth), along(kGridWidth * kGridWidth)}, weight, sample.normal});
    total += weight;
  }
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (sides[side].empty()) continue;
    Splitter{std::span{result.cell_of_voxel}.subspan(side * kInSide, kInSide), result.normals,
             kMaxRelativeWeight * total / to_float(cells)}
        .split(sides[side], {0, 0, 0}, {kGridWidth, kGridWidth, kGridWidth});
  }
  return result;
}

}  // namespace sfumato
