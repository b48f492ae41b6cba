#include "sampler/poisson_disk.hpp"

#include <algorithm>
#include <vector>

#include "sampler/hash.hpp"

namespace sfumato {
namespace {

constexpr std::uint32_t kCandidates = 16 * kPoissonDiskPoints;

float wrapped_gap(float a, float b) { return min(abs(a - b), 1 - abs(a - b)); }

/// The disk's radius, over the spacing of a hexagonal packing of as many points. Much more would make a lattice.
constexpr float kRelativeRadius = 0.7f;

/// Throws darts, and keeps those that land clear of the rest by a radius that shrinks as the square fills (McCool and
/// Fiume 1992).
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
    const float hexagonal_squared = 2 / (sqrt(3.f) * static_cast<float>(taken + 1));
    const float wanted = min(square(kRelativeRadius) * hexagonal_squared, std::ranges::max(clearance));
    const auto dart = std::ranges::find_if(clearance, [&](float own) { return own >= wanted; }) - clearance.begin();
    const float x = xs[dart];
    const float y = ys[dart];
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
