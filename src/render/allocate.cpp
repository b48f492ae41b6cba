#include "render/allocate.hpp"

#include <numeric>
#include <utility>

namespace sfumato {
namespace {

constexpr double kLeastShareOfEven = 0.1;
constexpr int kMostRefinements = 12;

}  // namespace

std::vector<std::uint32_t> allocate(std::span<const Tally> tallies, std::vector<float> need, std::uint64_t samples) {
  const std::size_t pixels = tallies.size();
  const double mean_need = std::accumulate(need.begin(), need.end(), 0.0) / static_cast<double>(pixels);
  std::vector<float> had(pixels);
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    need[pixel] = mean_need > 0 ? static_cast<float>(max(need[pixel] / mean_need, kLeastShareOfEven)) : 1;
    had[pixel] = to_float(tallies[pixel].count);
  }

  // Fills each pixel up to level * need. Those that are past that already drop out, and the level falls.
  double level = std::numeric_limits<float>::max();
  for (int refinement = 0; refinement < kMostRefinements; ++refinement) {
    double open_need = 0;
    double open_samples = 0;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
      const bool open = level * need[pixel] >= had[pixel];
      open_need += open ? need[pixel] : 0;
      open_samples += open ? had[pixel] : 0;
    }
    const double before = std::exchange(level, (open_samples + static_cast<double>(samples)) / open_need);
    if (level > 0.995 * before) break;
  }

  const auto shortfall = [&](std::size_t pixel) { return max(level * need[pixel] - had[pixel], 0); };
  double wanted = 0;
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) wanted += shortfall(pixel);

  // What rounding leaves over is handed on, so that none of the budget is lost.
  const double scale = static_cast<double>(samples) / max(wanted, kTiny);
  std::vector<std::uint32_t> counts(pixels);
  double owed = 0.5;
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    owed += scale * shortfall(pixel);
    counts[pixel] = static_cast<std::uint32_t>(owed);
    owed -= counts[pixel];
  }
  return counts;
}

}  // namespace sfumato
