#include "support/statistics.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace sfumato::test {
namespace {

constexpr int kLobe = 24;
constexpr int kFailed = kLobe * kLobe;

/// x is the share of a turn about z, and y the share of the way from +z to -z.
Vec3<float> from_angles(const Vec2<float>& angles) {
  const float around = (2 * angles.x - 1) * kPi;
  const float ring = sin(angles.y * kPi);
  return {ring * cos(around), ring * sin(around), cos(angles.y * kPi)};
}

Vec2<float> to_angles(const Vec3<float>& w) {
  return {0.5f + atan2(w.y, w.x) / (2 * kPi), atan2(std::hypot(w.x, w.y), w.z) / kPi};
}

/// The upper tail of the chi-square distribution, whose cube root is nearly normal (Wilson and Hilferty 1931).
double chi_square_tail(double statistic, int freedom) {
  const double variance = 2.0 / (9 * freedom);
  return 0.5 * std::erfc((std::cbrt(statistic / freedom) - 1 + variance) / sqrt(2 * variance));
}

}  // namespace

Vec3<float> Random::direction() {
  const Vec2<float> u = point();
  return from_angles({u.x, std::acos(1 - 2 * u.y) / kPi});
}

double p_value(std::span<const double> seen, std::span<const double> expected) {
  constexpr double kLeastExpected = 10;  // thinner bins are pooled, since their counts are far from normal
  double statistic = 0;
  double pool_excess = 0;
  double pool_expected = 0;
  int bins = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (expected[i] < kLeastExpected) {
      pool_excess += seen[i] - expected[i];
      pool_expected += expected[i];
    } else {
      statistic += square(seen[i] - expected[i]) / expected[i];
      ++bins;
    }
  }
  statistic += square(pool_excess) / max(pool_expected, kLeastExpected);
  return chi_square_tail(statistic, pool_expected < kLeastExpected ? bins - 1 : bins);
}

double p_value_of_even(std::span<const double> seen) {
  const double each = std::accumulate(seen.begin(), seen.end(), 0.0) / static_cast<double>(seen.size());
  return p_value(seen, std::vector<double>(seen.size(), each));
}

double integrate(const std::function<double(Vec2<float>)>& function, int points) {
  double sum = 0;
  for (int i = 0; i < points; ++i) {
    const double turns = (i + 0.5) * std::numbers::phi;
    sum += function({static_cast<float>((i + 0.5) / points), min(static_cast<float>(turns - floor(turns)), kOneBelow)});
  }
  return sum / points;
}

Histogram::Histogram(const std::function<std::optional<Vec2<float>>(Random&)>& sample, int count)
    : count_(count), seen_(kFailed + 1) {
  const auto cell = [](float coordinate) { return std::clamp(static_cast<int>(coordinate * kLobe), 0, kLobe - 1); };
  Random random;
  for (int i = 0; i < count; ++i) {
    const std::optional<Vec2<float>> point = sample(random);
    ++seen_[point ? cell(point->y) * kLobe + cell(point->x) : kFailed];
  }
}

double Histogram::p_value(const std::function<double(Vec2<float>)>& density) const {
  std::vector<double> expected;
  for (int row = 0; row < kLobe; ++row) {
    for (int column = 0; column < kLobe; ++column) {
      const Vec2<float> corner{static_cast<float>(column), static_cast<float>(row)};
      const auto in_cell = [&](const Vec2<float>& u) { return density((corner + u) * (1.f / kLobe)); };
      // A fuller cell has less noise to hide the integral's error in.
      const int points = 64 + 2 * static_cast<int>(seen_[expected.size()]);
      expected.push_back(count_ * integrate(in_cell, points) / (kLobe * kLobe));
    }
  }
  expected.push_back(count_ - std::accumulate(expected.begin(), expected.end(), 0.0));

  // A small remainder is mostly the integrals' error, so it may be off by a thousandth of all samples.
  const double slack = 1e-3 * count_;
  expected[kFailed] += std::clamp(seen_[kFailed] - expected[kFailed], -slack, slack);
  return test::p_value(seen_, expected);
}

SphereHistogram::SphereHistogram(const std::function<std::optional<Vec3<float>>(Random&)>& sample, int count)
    : angles_(
          [&](Random& random) {
            const std::optional<Vec3<float>> direction = sample(random);
            return direction ? std::optional{to_angles(*direction)} : std::nullopt;
          },
          count) {}

double SphereHistogram::p_value(const Density& density) const {
  return angles_.p_value(
      [&](const Vec2<float>& angles) { return density(from_angles(angles)) * 2 * kPi * kPi * sin(angles.y * kPi); });
}

SphereHistogram::Density tilted(SphereHistogram::Density density) {
  const float sine = sin(kPi / 60);
  const float cosine = cos(kPi / 60);
  return [=, density = std::move(density)](const Vec3<float>& w) {
    return density({cosine * w.x + sine * w.z, w.y, cosine * w.z - sine * w.x});
  };
}

}  // namespace sfumato::test
