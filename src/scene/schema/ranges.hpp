// The numbers that each value may be. The reader of scene files and options refuses others at their place, and
// validate() does for a scene that was made in code.
#pragma once

#include <limits>
#include <optional>
#include <string>

#include "sfumato/error.hpp"
#include "sfumato/limits.hpp"
#include "sfumato/options.hpp"
#include "sfumato/types.hpp"

namespace sfumato {

/// Rays are traced in floats, which must hold the products of a scene's numbers. So a range with no end stops at
/// kLargest, and "above 0" starts at kSmallest.
inline constexpr double kLargest = 1e12;
inline constexpr double kSmallest = 1e-12;

/// False for NaN.
inline bool is_within(double number, const Limits& limits) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  const double least = limits.least == -kEndless ? -kLargest : limits.least + (limits.excludes_least ? kSmallest : 0);
  return number >= least && number <= (limits.most == kEndless ? kLargest : limits.most);
}

/// What a number that is not within the limits must be, such as "from 0 to 1".
std::string requirement_for(double number, const Limits& limits);

/// What to say if a picture would have more than limits::kPicturePixels.
std::optional<Diagnostic> fault_of_area(Size size);

inline constexpr Limits kAnyNumber{};
inline constexpr Limits kPositive{.least = 0, .excludes_least = true};
inline constexpr Limits kNotNegative{.least = 0};
inline constexpr Limits kUnit{0, 1};
/// For a model's geometry, which its nodes may yet scale.
inline constexpr Limits kAnyFloat{-std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};

namespace range {

inline constexpr Limits kSize{1, limits::kPictureSide};
inline constexpr Limits kExposure{-64, 64};
inline constexpr Limits kSamples{1, 1 << 24};
inline constexpr Limits kNoise{0, 1, true};
inline constexpr Limits kBounces{0, 1024};
inline constexpr Limits kRays{1, 1024};
inline constexpr Limits kElevation{-90, 90};
inline constexpr Limits kFrames{0, 1'000'000};
inline constexpr Limits kTurntable{1, kFrames.most};
inline constexpr Limits kThreads{1, 4096};
inline constexpr Limits kShard{0, 65536};
inline constexpr Limits kBlades{0, 64};
inline constexpr Limits kIntrinsics{-1e9, 1e9};
inline constexpr Limits kDistortion{-1e6, 1e6};
inline constexpr Limits kLampAngle{0, 180};

}  // namespace range
}  // namespace sfumato
