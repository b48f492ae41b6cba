#include "sampling/poisson_disk.hpp"

#include <algorithm>
#include <vector>

#include "sampling/hash.hpp"

namespace sfumato {
namespace {

constexpr std::uint32_t kCandidates = 16 * kPoissonDiskPoints;

float wrapped_gap(float a, float b) { return min(abs(a - b), 1 - abs(a - b)); }

/// Takes, again and again, the random candidate that is farthest from all taken so far (Mitchell 1991).
std::vector<float> make_table() {
  std::vector<float> xs(kCandidates);
  std::vector<float> ys(kCandidates);
  for (std::uint32_t i = 0; i < kCandidates; ++i) {
    xs[i] = to_unit(hash(1U, i));
    ys[i] = to_unit(hash(2U, i));
  }

  std::vector<float> table;
  std::vector<float> clearance(kCandidates, kInfinity);  // squared
  for (int taken = 0; taken < kPoissonDiskPoints; ++taken) {
    const auto farthest = std::ranges::max_element(clearance) - clearance.begin();
    const float x = xs[farthest];
    const float y = ys[farthest];
    table.insert(table.end(), {x, y});
    for (std::uint32_t i = 0; i < kCandidates; ++i) {
      clearance[i] = min(clearance[i], square(wrapped_gap(xs[i], x)) + square(wrapped_gap(ys[i], y)));
    }
  }
  return table;
}

}  // namespace

std::span<const float> poisson_disk_table() {
  static const std::vector<float> table = make_table();
  return table;
}

}  // namespace sfumato
