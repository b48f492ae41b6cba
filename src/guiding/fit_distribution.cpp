#include "guiding/fit_distribution.hpp"

#include <numeric>

namespace sfumato {
namespace {

using directional::kBins;
using directional::kWidth;

/// The share of a bin that goes to its neighbours along each axis. Light comes from elsewhere across a region.
constexpr float kBlur = 0.3f;
/// Of the cosine's density, this much is taken as given.
constexpr float kCosineCredit = 0.8f;
/// A weak compass only upsets the pattern, and a very strong one makes specks of what it has missed.
constexpr float kLeastShare = 0.25f;
constexpr float kMostShare = 0.8f;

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

/// The share of cosine-weighted rays that falls in each bin.
DirectionalBins cosine_shares(const Vec3<float>& normal) {
  static const auto directions = [] {
    std::array<Vec3<float>, kBins> centres;
    for (std::uint32_t bin = 0; bin < kBins; ++bin) {
      centres[bin] =
          directional::direction_at(Vec2<float>{to_float(bin % kWidth) + 0.5f, to_float(bin / kWidth) + 0.5f});
    }
    return centres;
  }();
  const Vec3<float> local = Side{normal}.to_local(normal);
  DirectionalBins shares;
  for (std::uint32_t bin = 0; bin < kBins; ++bin) shares[bin] = max(dot(local, directions[bin]), 0);
  scale_to_unit_sum(shares);
  return shares;
}

/// Deals the tickets along Morton's curve, in proportion to `shares`, which sum to 1.
directional::Table tabulate(const DirectionalBins& shares) {
  directional::Table table{};
  std::uint32_t dealt = 0;
  float owed = 0.5f;
  for (std::uint32_t step = 0; step < kBins; ++step) {
    const auto every_other_bit = [](std::uint32_t bits) {
      return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4) | (bits >> 3 & 8);
    };
    const std::uint32_t bin = every_other_bit(step >> 1) * kWidth + every_other_bit(step);
    owed += shares[bin] * kBins;
    for (; dealt < min(to_uint(owed), kBins); ++dealt) {
      table.inverse_cdf[dealt] = static_cast<std::uint8_t>(bin);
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

  const DirectionalBins cosine = cosine_shares(normal);
  for (std::uint32_t bin = 0; bin < kBins; ++bin) wanted[bin] = max(wanted[bin] - kCosineCredit * cosine[bin], 0);
  const float share = std::accumulate(wanted.begin(), wanted.end(), 0.f);
  if (!(share > kLeastShare)) return {};
  scale_to_unit_sum(wanted);
  return {tabulate(wanted), min(share, kMostShare)};
}

}  // namespace sfumato
