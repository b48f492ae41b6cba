#include "render/error_map.hpp"

#include <tbb/parallel_for.h>

#include <numeric>
#include <span>

#include "optics/display.hpp"
#include "render/develop.hpp"

namespace sfumato {
namespace {

/// A difference in alpha counts as it would in front of a light backdrop.
float squared_displayed_difference(const Float4& a, const Float4& b, const Display& display) {
  const Rgb<float> difference = displayed(rgb_of(a), display) - displayed(rgb_of(b), display);
  return mean(difference * difference) + square(a[3] - b[3]) / 3;
}

/// It is measured down from the pixel's value. What the screen clips then does not count, but a speck does in full.
float squared_displayed_error(const Float4& value, const Float4& error, const Display& display) {
  Float4 below;
  for (int i = 0; i < 4; ++i) below[i] = value[i] - abs(error[i]);
  return squared_displayed_difference(value, below, display);
}

/// Of one sample.
float displayed_variance(const Film& film, std::size_t pixel, const Display& display) {
  const Tally& tally = film.tallies[pixel];
  const float count = to_float(tally.count);
  Float4 error;
  for (int i = 0; i < 4; ++i) error[i] = sqrt(tally.scatter[i] / (to_float(tally.count - tally.runs) * count));
  return count * squared_displayed_error(developed(film, pixel), error, display);
}

/// Half the difference between the means of a pixel's two patterns.
Float4 error_between_halves(const Tally& tally, const Float4& value) {
  Float4 error;
  for (int i = 0; i < 4; ++i) {
    const float sum = value[i] * to_float(tally.count);
    const float first = (sum + tally.contrast[i]) / to_float(2 * (tally.count - tally.second_count));
    const float second = (sum - tally.contrast[i]) / to_float(2 * tally.second_count);
    error[i] = (first - second) / 2;
  }
  return error;
}

/// With one sample a pixel, all there is to go by is how they differ from the next, as in an edge map.
float variance_from_contrast(const Film& film, std::size_t pixel, const Display& display) {
  const auto width = static_cast<std::size_t>(film.size.width);
  const auto against = [&](std::size_t other) {
    return squared_displayed_difference(developed(film, pixel), developed(film, other), display);
  };
  const std::size_t below = pixel + width;
  return ((pixel + 1) % width != 0 ? against(pixel + 1) : 0) / 4 +
         (below < film.tallies.size() ? against(below) : 0) / 4;
}

/// Convolves with `kernel` down and across, taking all outside the picture as 0.
std::vector<float> convolve(std::span<const float> values, const Size& size, std::span<const float> kernel) {
  const int radius = static_cast<int>(kernel.size()) / 2;
  const auto width = static_cast<std::size_t>(size.width);
  std::vector<float> result(values.size());
  tbb::parallel_for(0, size.height, [&](int y) {
    std::vector<float> row(width + 2 * radius);
    for (int other = max(y - radius, 0); other <= min(y + radius, size.height - 1); ++other) {
      const float weight = kernel[other - y + radius];
      for (std::size_t x = 0; x < width; ++x) row[x + radius] += weight * values[other * width + x];
    }
    for (std::size_t tap = 0; tap < kernel.size(); ++tap) {
      const float weight = kernel[tap];
      for (std::size_t x = 0; x < width; ++x) result[y * width + x] += weight * row[x + tap];
    }
  });
  return result;
}

/// A weighted sum over each pixel's neighbours, without the pixel itself. The near ones follow edges, and the far ones
/// notice light that few paths find.
std::vector<float> sum_over_neighbours(std::span<const float> values, const Size& size) {
  static constexpr std::array kNear{0.5f, 1.f, 0.5f};
  static constexpr std::array kFar{0.07f, 0.18f, 0.36f, 0.52f, 0.6f, 0.52f, 0.36f, 0.18f, 0.07f};
  constexpr float kOwn =
      kNear[kNear.size() / 2] * kNear[kNear.size() / 2] + kFar[kFar.size() / 2] * kFar[kFar.size() / 2];
  std::vector<float> sums = convolve(values, size, kNear);
  const std::vector<float> far = convolve(values, size, kFar);
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = max(sums[i] + far[i] - kOwn * values[i], 0);
  return sums;
}

}  // namespace

std::optional<double> estimate_noise(const Film& film, const Display& display) {
  const auto width = static_cast<std::size_t>(film.size.width);
  std::vector<Vec2<double>> rows(film.size.height);  // squared error, and pixels
  tbb::parallel_for(std::size_t{0}, rows.size(), [&](std::size_t y) {
    for (std::size_t pixel = y * width; pixel < (y + 1) * width; ++pixel) {
      const Tally& tally = film.tallies[pixel];
      if (tally.second_count == 0) continue;
      const Float4 value = developed(film, pixel);
      rows[y].x += squared_displayed_error(value, error_between_halves(tally, value), display);
      ++rows[y].y;
    }
  });
  const auto [squared_error, pixels] = std::accumulate(rows.begin(), rows.end(), Vec2<double>{});
  if (pixels == 0) return std::nullopt;
  return sqrt(squared_error / pixels);
}

std::vector<float> estimate_need(const Film& film, const Display& display) {
  const std::size_t pixels = film.tallies.size();
  std::vector<float> variances(pixels);
  std::vector<float> costs(pixels);
  tbb::parallel_for(std::size_t{0}, pixels, [&](std::size_t pixel) {
    const Tally& tally = film.tallies[pixel];
    variances[pixel] = tally.count > tally.runs ? displayed_variance(film, pixel, display)
                                                : variance_from_contrast(film, pixel, display);
    costs[pixel] = tally.cost / to_float(max(tally.count, 1));
  });

  std::vector<float> need = sum_over_neighbours(variances, film.size);
  costs = sum_over_neighbours(costs, film.size);
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) need[pixel] = sqrt(need[pixel] / (costs[pixel] + kTiny));
  return need;
}

}  // namespace sfumato
