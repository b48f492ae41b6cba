// The ranges that several values share, and the test of a number against a range.
#pragma once

#include <limits>
#include <string>

#include "sfumato/limits.hpp"
#include "sfumato/options.hpp"

namespace sfumato {

/// Rays are traced in floats, which must hold the products of a scene's numbers. So a range with no end stops at
/// kLargest, and "above 0" starts at kSmallest.
inline constexpr double kLargest = 1e12;
inline constexpr double kSmallest = 1e-12;

/// NaN is within no limits.
inline bool is_within(double number, const Limits& limits) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  const double least = limits.least == -kEndless ? -kLargest : limits.least + (limits.excludes_least ? kSmallest : 0);
  return number >= least && number <= (limits.most == kEndless ? kLargest : limits.most);
}

/// What a number that is not within the limits must be, such as "from 0 to 1".
std::string requirement_for(double number, const Limits& limits);

inline constexpr Limits kAnyNumber{};
inline constexpr Limits kPositive{.least = 0, .excludes_least = true};
inline constexpr Limits kNotNegative{.least = 0};
inline constexpr Limits kUnit{0, 1};
/// A model's geometry may be any float, since its nodes may yet scale it.
inline constexpr Limits kAnyFloat{-std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};
inline constexpr Limits kRayCounts{1, 1024};
inline constexpr Limits kFrameNumbers{0, 1'000'000};
inline constexpr Limits kIntrinsics{-1e9, 1e9};

}  // namespace sfumato
