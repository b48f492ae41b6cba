#include "render/adaptive/allocate.hpp"

#include <numeric>
#include <utility>

#include "sampler/hash.hpp"

namespace sfumato {
namespace {

constexpr double kMinFractionOfEven = 0.1;
constexpr int kMaxRefinements = 12;

/// Returns a function from a pixel's value in the error map to its ratio to the mean, which has a lower limit.
auto share_of_even(std::span<const float> error_map) {
  const double mean = std::accumulate(error_map.begin(), error_map.end(), 0.0) / static_cast<double>(error_map.size());
  return [mean](float own) { return mean > 0 ? static_cast<float>(max(own / mean, kMinFractionOfEven)) : 1; };
}

}  // namespace

double samples_to_cut_error(std::span<const PixelAccumulator> sums, std::span<const float> error_map, double factor,
                            double convergence) {
  const auto share = share_of_even(error_map);
  std::vector<Vec2<double>> poll;  // a subset of the pixels: relative error, and count
  for (std::size_t pixel = 0; pixel < sums.size();
       pixel += 1 + hash(static_cast<std::uint32_t>(pixel)) % (sums.size() / 4096 + 1)) {
    poll.push_back({share(error_map[pixel]), to_float(max(sums[pixel].count, 1))});
  }
  const auto fill_to = [&](double level) {
    Vec2<double> sum{};  // error and added samples
    for (const auto [wanted, had] : poll) {
      const double count = max(level * wanted, had);
      sum = sum +
            Vec2<double>{square(wanted) / had * (count > had ? std::pow(had / count, convergence) : 1), count - had};
    }
    return sum;
  };
  const double goal = fill_to(0).x / factor;
  double low = 1e-3, high = 1e7;
  while (high > 1.01 * low) (fill_to(sqrt(low * high)).x > goal ? low : high) = sqrt(low * high);
  return max(fill_to(high).y, 1) / static_cast<double>(poll.size());
}

std::vector<std::uint32_t> allocate(std::span<const PixelAccumulator> sums, std::vector<float> error_map,
                                    std::uint64_t samples) {
  const std::size_t pixels = sums.size();
  const auto share = share_of_even(error_map);
  std::vector<float> had(pixels);
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    error_map[pixel] = share(error_map[pixel]);
    had[pixel] = to_float(sums[pixel].count);
  }

  // Fills each pixel up to level * error. Those that are past that already drop out, and the level falls.
  double level = std::numeric_limits<float>::max();
  for (int refinement = 0; refinement < kMaxRefinements; ++refinement) {
    double open_need = 0;
    double open_samples = 0;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
      const bool open = level * error_map[pixel] >= had[pixel];
      open_need += open ? error_map[pixel] : 0;
      open_samples += open ? had[pixel] : 0;
    }
    const double before = std::exchange(level, (open_samples + static_cast<double>(samples)) / open_need);
    if (level > 0.995 * before) break;
  }

  const auto shortfall = [&](std::size_t pixel) { return max(level * error_map[pixel] - had[pixel], 0); };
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
