#include "guiding/fit_distribution.hpp"

#include <numeric>

namespace sfumato {
namespace {

using directional::kBins;
using directional::kWidth;

/// The fraction of a bin that is blurred into its neighbours along each axis, since light varies across a cell.
constexpr float kBlur = 0.3f;
/// This much of the cosine's density is subtracted from the target, since cosine sampling supplies it anyway.
constexpr float kCosineCredit = 0.8f;
/// Guiding few rays only spoils their stratification, and guiding nearly all makes fireflies of what training missed.
constexpr float kMinGuidedFraction = 0.25f;
constexpr float kMaxGuidedFraction = 0.8f;

void scale_to_unit_sum(DirectionalBins& bins) {
  const float scale = 1 / (std::accumulate(bins.begin(), bins.end(), 0.f) + kTiny);
  for (float& bin : bins) bin *= scale;
}

DirectionalBins blurred(const DirectionalBins& bins) {
  const auto blur_and_turn = [&](const DirectionalBins& from) {
    DirectionalBins to;
    for (std::uint32_t y = 0; y < kWidth; ++y) {
      const float* row = &from[std::size_t{y} * kWidth];
      for (std::uint32_t x = 0; x < kWidth; ++x) {
        to[x * kWidth + y] = mix(row[x], 0.5f * (row[max(x, 1) - 1] + row[min(x + 1, kWidth - 1)]), kBlur);
      }
    }
    return to;
  };
  return blur_and_turn(blur_and_turn(bins));
}

/// The probability that a cosine-weighted ray falls in each bin.
DirectionalBins cosine_probabilities(const Vec3<float>& normal) {
  static const auto directions = [] {
    std::array<Vec3<float>, kBins> centres;
    for (std::uint32_t bin = 0; bin < kBins; ++bin) {
      centres[bin] =
          directional::direction_at(Vec2<float>{to_float(bin % kWidth) + 0.5f, to_float(bin / kWidth) + 0.5f});
    }
    return centres;
  }();
  const Vec3<float> local = Side{normal}.to_local(normal);
  DirectionalBins probabilities;
  for (std::uint32_t bin = 0; bin < kBins; ++bin) probabilities[bin] = max(dot(local, directions[bin]), 0);
  scale_to_unit_sum(probabilities);
  return probabilities;
}

/// Fills the inverse CDF with bins along Morton's curve, in proportion to `probabilities`, which sum to 1.
directional::Table tabulate(const DirectionalBins& probabilities) {
  directional::Table table{};
  std::uint32_t filled = 0;
  float cumulative = 0.5f;
  for (std::uint32_t step = 0; step < kBins; ++step) {
    const auto every_other_bit = [](std::uint32_t bits) {
      return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4) | (bits >> 3 & 8);
    };
    const std::uint32_t bin = every_other_bit(step >> 1) * kWidth + every_other_bit(step);
    cumulative += probabilities[bin] * kBins;
    for (; filled < min(to_uint(cumulative), kBins); ++filled) {
      table.inverse_cdf[filled] = static_cast<std::uint8_t>(bin);
      ++table.bin_weights[bin];
    }
  }
  return table;
}

}  // namespace

FittedDistribution fit_distribution(const DirectionalBins& moments, const Vec3<float>& normal) {
  DirectionalBins wanted = blurred(moments);
  for (float& bin : wanted) bin = sqrt(bin);
  scale_to_unit_sum(wanted);

  const DirectionalBins cosine = cosine_probabilities(normal);
  for (std::uint32_t bin = 0; bin < kBins; ++bin) wanted[bin] = max(wanted[bin] - kCosineCredit * cosine[bin], 0);
  const float guided_fraction = std::accumulate(wanted.begin(), wanted.end(), 0.f);
  if (!(guided_fraction > kMinGuidedFraction)) return {};
  scale_to_unit_sum(wanted);
  return {tabulate(wanted), min(guided_fraction, kMaxGuidedFraction)};
}

}  // namespace sfumato
