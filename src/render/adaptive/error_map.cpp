#include "render/adaptive/error_map.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "color/tone_map.hpp"
#include "film/resolve.hpp"

namespace sfumato {
namespace {

/// A difference in alpha counts as it would in front of a light backdrop.
float squared_displayed_difference(const Float4& a, const Float4& b, const Display& display) {
  if (a == b) return 0;
  const Rgb<float> difference = displayed(rgb_of(a), display) - displayed(rgb_of(b), display);
  return mean(difference * difference) + square(a[3] - b[3]) / 3;
}

/// The squared error on screen. The display is not linear, so it matters whether the pixel is too bright by `error`, as
/// it is with the given probability, or too dark.
float squared_displayed_error(const Float4& value, const Float4& error, float probability_too_bright,
                              const Display& display) {
  const auto against = [&](float sign) {
    Float4 truth;
    for (int i = 0; i < 4; ++i) truth[i] = value[i] + sign * abs(error[i]);
    return squared_displayed_difference(value, truth, display);
  };
  return probability_too_bright < 1 ? mix(against(1), against(-1), probability_too_bright) : against(-1);
}

/// The probability that a pixel is too bright, judged by the pixels on either side.
float probability_too_bright(const Film& film, std::size_t pixel) {
  const auto light = [&](std::size_t at) { return mean(rgb_of(resolved(film, min(at, film.pixels.size() - 1)))); };
  return 2 * light(pixel) >= light(max<std::size_t>(pixel, 1) - 1) + light(pixel + 1) ? 1 : 0.25f;
}

/// The variance of one sample, in displayed values. It is measured downward from the pixel's value, so that what the
/// screen clips does not count, but a firefly counts in full.
float displayed_variance(const Film& film, std::size_t pixel, const Display& display) {
  const PixelAccumulator& sums = film.pixels[pixel];
  const float count = to_float(sums.count);
  Float4 error;
  for (int i = 0; i < 4; ++i) error[i] = sqrt(sums.squared_deviations[i] / (to_float(sums.count - sums.runs) * count));
  return count * squared_displayed_error(resolved(film, pixel), error, 1, display);
}

/// Half the difference between the means of a pixel's two sample sequences.
Float4 error_between_halves(const PixelAccumulator& sums, const Float4& value) {
  Float4 error;
  for (int i = 0; i < 4; ++i) {
    const float sum = value[i] * to_float(sums.count);
    const float first = (sum + sums.contrast[i]) / to_float(2 * (sums.count - sums.second_count));
    const float second = (sum - sums.contrast[i]) / to_float(2 * sums.second_count);
    error[i] = (first - second) / 2;
  }
  return error;
}

/// With one sample a pixel, all there is to go by is how the neighbours on either side differ, as in an edge map.
float variance_from_contrast(const Film& film, std::size_t pixel, const Display& display) {
  const auto width = static_cast<std::size_t>(film.size.width);
  const auto across = [&](std::size_t stride, bool has_before, bool has_after) {
    return squared_displayed_difference(resolved(film, has_before ? pixel - stride : pixel),
                                        resolved(film, has_after ? pixel + stride : pixel), display);
  };
  return (across(1, pixel % width != 0, (pixel + 1) % width != 0) +
          across(width, pixel >= width, pixel + width < film.pixels.size())) /
         4;
}

/// The fraction of a pixel's variance that outlasts the denoiser, which averages over the pixels around that have much
/// the same albedo and normal.
float share_left_by_denoiser(const Film& film, std::size_t pixel) {
  constexpr float kAlbedoStep = 0.1f, kNormalStep = 0.2f;
  constexpr std::array<Vec2<int>, 8> kAround{{{2, 0}, {-2, 0}, {0, 2}, {0, -2}, {2, 2}, {-2, 2}, {2, -2}, {-2, -2}}};
  const auto [width, height] = film.size;
  const int x = static_cast<int>(pixel % width), y = static_cast<int>(pixel / width);
  const DenoisingFeatures own = resolved_features(film, pixel);
  float alike = 1;
  for (const auto [right, down] : kAround) {
    const auto row = static_cast<std::size_t>(std::clamp(y + down, 0, height - 1));
    const DenoisingFeatures other = resolved_features(film, row * width + std::clamp(x + right, 0, width - 1));
    const Vec3<float> albedo = (other.albedo - own.albedo) / kAlbedoStep,
                      normal = (other.normal - own.normal) / kNormalStep;
    alike += 1 / (1 + dot(albedo, albedo) + dot(normal, normal));
  }
  return 1 / alike;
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
      const PixelAccumulator& sums = film.pixels[pixel];
      if (sums.second_count == 0) continue;
      const Float4 value = resolved(film, pixel);
      rows[y].x += squared_displayed_error(value, error_between_halves(sums, value),
                                           probability_too_bright(film, pixel), display);
      ++rows[y].y;
    }
  });
  const auto [squared_error, pixels] = std::accumulate(rows.begin(), rows.end(), Vec2<double>{});
  if (pixels == 0) return std::nullopt;
  return sqrt(squared_error / pixels);
}

std::vector<float> estimate_error_map(const Film& film, const Display& display) {
  const std::size_t pixels = film.pixels.size();
  const bool has_spread =
      std::ranges::any_of(film.pixels, [](const PixelAccumulator& sums) { return sums.count > sums.runs; });
  std::vector<float> variances(pixels);
  std::vector<float> costs(pixels);
  tbb::parallel_for(std::size_t{0}, pixels, [&](std::size_t pixel) {
    const PixelAccumulator& sums = film.pixels[pixel];
    variances[pixel] = sums.count > sums.runs ? displayed_variance(film, pixel, display)
                                              : variance_from_contrast(film, pixel, display);
    costs[pixel] = sums.cost / to_float(max(sums.count, 1));
  });

  std::vector<float> error_map = sum_over_neighbours(variances, film.size);
  costs = sum_over_neighbours(costs, film.size);
  tbb::parallel_for(std::size_t{0}, pixels, [&](std::size_t pixel) {
    // A variance from contrast already comes from the neighbours, and is barely blurred so that edges stay sharp.
    float variance = has_spread ? error_map[pixel] : variances[pixel] + 0.002f * error_map[pixel];
    if (!film.features.empty()) variance *= share_left_by_denoiser(film, pixel);
    // In theory the variance is divided by the cost. Its root does better, as long paths also hide rare light.
    error_map[pixel] = sqrt(variance / sqrt(costs[pixel] + kTiny));
  });
  return error_map;
}

}  // namespace sfumato
