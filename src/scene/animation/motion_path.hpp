#pragma once

#include <functional>
#include <vector>

#include "scene/animation/rotation.hpp"
#include "scene/animation/timeline.hpp"
#include "scene/posed_scene.hpp"

namespace sfumato {

/// A transform as a function of time.
struct Path {
  std::function<Transform(double)> at;
  std::vector<double> keys{};  ///< The times at which it may jump or change course, in any order.
  double size = 0;             ///< Of what it is part of, if that is known. A far smaller wobble need not be followed.
  /// Sample it only at 2^k + 1 even steps, so that paths which share costly work also share their times.
  bool uses_dyadic_steps = false;
};

/// `inner` carried by `outer`.
Path operator*(const Path& outer, const Path& inner);

/// How many evenly spaced steps follow the path closely when they are blended: 1 if it stands still.
int count_steps(const Path& path, const Span& span, int most);

/// The time of one of `count` evenly spaced steps.
double time_of_step(const Span& span, int step, int count);

Motion resample(const Path& path, const Span& span);

}  // namespace sfumato
