// Pictures that know their own noise, and whether two of them are the same picture.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "sfumato/render.hpp"

namespace sfumato::test {

enum Band : std::uint8_t { kRed, kGreen, kBlue, kAlpha };

/// One band of a picture, with the variance of each pixel's value.
struct Estimate {
  Size size;
  std::vector<double> mean;
  std::vector<double> variance;
};

/// A value at each place in a picture. x runs from -1 to 1 across it, and y runs up from its middle at the same scale.
using Profile = std::function<double(double x, double y)>;

/// The mean of renders with different seeds. Their spread gives the variance, whatever the sampling.
Estimate measure(Scene scene, Band band = kGreen);

/// The mean of 256 stills, spread over the shutter as its curve says.
Estimate mean_of_stills(Scene scene);

/// The mean of `profile` over each pixel.
Estimate exactly(Size size, const Profile& profile);

/// The whole picture as one pixel.
Estimate pooled(const Estimate& estimate);

/// The fraction of the brightest pixel that is allowed for what is not noise: quadrature, tables and rounding.
inline constexpr double kSlack = 0.004;

/// Passes if each pixel, and the picture's mean, differ by no more than noise and `slack` explain. So that it cannot
/// pass by being blind, it fails if the same would hold with `expected` 5% brighter.
testing::AssertionResult agree(const Estimate& seen, const Estimate& expected, double slack = kSlack);

testing::AssertionResult shows(const Scene& scene, const Profile& expected, double slack = kSlack);

/// Passes if the scene shows `expected(quantity)`, and does not show what it would with a tenth more of that quantity.
testing::AssertionResult pins_down(const Scene& scene, double quantity, const std::function<Profile(double)>& expected,
                                   double slack = kSlack);

testing::AssertionResult is_black(const Scene& scene);
testing::AssertionResult is_finite_and_not_negative(const Image& image);

inline Profile even(double value) {
  return [=](double, double) { return value; };
}

}  // namespace sfumato::test
