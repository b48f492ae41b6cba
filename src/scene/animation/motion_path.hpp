#pragma once

#include <functional>
#include <vector>

#include "scene/animation/rotation.hpp"
#include "scene/animation/timeline.hpp"
#include "scene/posed_scene.hpp"

namespace sfumato {

/// A transform as a function of time.
struct MotionPath {
  std::function<Transform(double)> at;
  std::vector<double> keys{};  ///< The times at which it may jump or change course, in any order.
  double size = 0;  ///< The size of the whole that it moves a part of, if known. Far smaller motion is not followed.
  /// Sample it only at 2^k + 1 even steps, so that paths which share costly work also share their times.
  bool uses_dyadic_steps = false;
};

/// `inner` carried by `outer`.
MotionPath operator*(const MotionPath& outer, const MotionPath& inner);

/// How many evenly spaced steps follow the path closely when they are blended: 1 if it stands still.
int count_steps(const MotionPath& path, const TimeInterval& interval, int most);

/// The time of one of `count` evenly spaced steps.
double time_of_step(const TimeInterval& interval, int step, int count);

Motion resample(const MotionPath& path, const TimeInterval& interval);

}  // namespace sfumato
