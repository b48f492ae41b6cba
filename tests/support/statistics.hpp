// Pearson's chi-square test, for samplers. Seeds are fixed: when a test goes red, look for the bias before touching
// the seed or the threshold.
#pragma once

#include <functional>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "math/vector.hpp"

namespace sfumato::test {

/// A 1% chance of any false alarm, shared among up to a thousand statistical checks.
inline constexpr double kPerTestSignificance = 0.01 / 1000;

/// Uniform numbers that owe nothing to the renderer's own, and are the same with every standard library.
class Random {
 public:
  explicit Random(std::uint32_t seed = 1) : engine_(seed) {}

  std::uint32_t bits() { return static_cast<std::uint32_t>(engine_()); }
  float number() { return static_cast<float>(bits() >> 8) * 0x1p-24f; }
  float between(float low, float high) { return low + (high - low) * number(); }
  Vec2<float> point() { return {number(), number()}; }
  Vec3<float> in_cube(float reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
  Vec3<float> direction();

 private:
  std::mt19937 engine_;
};

/// How often chance alone would leave counts this far from those expected.
double p_value(std::span<const double> seen, std::span<const double> expected);
/// Where all bins are equally likely.
double p_value_of_even(std::span<const double> seen);

/// The mean of `function` over the unit square, from evenly spread points.
double integrate(const std::function<double(Vec2<float>)>& function, int points);

/// Counts of samples in a grid over the unit square. Samples that fail get a bin of their own.
class Histogram {
 public:
  Histogram(const std::function<std::optional<Vec2<float>>(Random&)>& sample, int count);

  /// `density` is per unit area, and what it lacks of 1 is the chance of failure.
  [[nodiscard]] double p_value(const std::function<double(Vec2<float>)>& density) const;

 private:
  int count_;
  std::vector<double> seen_;
};

/// The same for unit vectors, with densities per solid angle.
class SphereHistogram {
 public:
  using Density = std::function<double(Vec3<float>)>;

  SphereHistogram(const std::function<std::optional<Vec3<float>>(Random&)>& sample, int count);

  [[nodiscard]] double p_value(const Density& density) const;

 private:
  Histogram angles_;
};

/// `density`, turned by three degrees: an error that a test must catch.
SphereHistogram::Density tilted(SphereHistogram::Density density);

}  // namespace sfumato::test
