#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>

#include "io/mesh/surface.hpp"
#include "math/bounds.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// To the fourth nearest point elsewhere, which on a square grid is one step. Infinite if there are too few.
float distance_to_neighbours(const Vec3<float>& from, std::span<const Float3> points) {
  Float4 nearest{kInfinity, kInfinity, kInfinity, kInfinity};
  for (const Float3& point : points) {
    const Vec3<float> offset = to_vec(point) - from;
    const float squared = dot(offset, offset);
    if (squared >= nearest.back() || squared == 0) continue;
    nearest.back() = squared;
    std::ranges::sort(nearest);
  }
  return sqrt(nearest.back());
}

}  // namespace

float point_radius(std::span<const Float3> points) {
  Bounds<float> bounds;
  for (const Float3& point : points) bounds.add(to_vec(point));
  if (bounds.empty() || bounds.low == bounds.high) return 0.01f;

  // The median of a few probes is good to a few percent, and searching all points for them is quicker than any tree.
  std::array<float, 41> spacings{};
  tbb::parallel_for(std::size_t{0}, spacings.size(), [&](std::size_t probe) {
    check_stop();
    const double share = std::fmod(double(probe) * std::numbers::phi, 1);
    spacings[probe] = distance_to_neighbours(to_vec(points[std::size_t(share * double(points.size()))]), points);
  });
  std::ranges::sort(spacings);
  const float sparse_limit = 0.02f * length(bounds.size());  // a handful of points stay points
  return min(0.75f * spacings[spacings.size() / 2], sparse_limit);
}

}  // namespace sfumato
