#include "scene/animation/motion_path.hpp"

#include <algorithm>
#include <bit>

#include "math/bounds.hpp"

namespace sfumato {
namespace {

// Errors are means over the shutter, since a picture shows each moment only for as long as it lasts.
constexpr double kAxisTolerance = 1.05e-4;  // of an axis's length: what steps of two degrees leave
constexpr double kOriginTolerance = 5e-4;   // of the distance travelled
constexpr double kRounding = 1e-9;          // of the distance from the world's origin

/// Gauss-Legendre nodes. They are irrational, so no whole number of turns can hide between them.
constexpr std::array kProbes{0.5 - 0.5 * std::numbers::inv_sqrt3, 0.5 + 0.5 * std::numbers::inv_sqrt3};

Motion sample(const MotionPath& path, const TimeInterval& interval, int count) {
  Motion steps(count);
  for (int i = 0; i < count; ++i) steps[i] = path.at(time_of_step(interval, i, count));
  return steps;
}

/// The pieces of the interval in which both the path and its interpolated steps are smooth, as fractions of it.
std::vector<double> smooth_pieces(const MotionPath& path, const TimeInterval& interval, int count) {
  std::vector<double> ends(count);
  for (int i = 0; i < count; ++i) ends[i] = i / (count - 1.0);
  for (const double key : path.keys) {
    if (interval.surrounds(key)) ends.push_back((key - interval.open) / interval.length());
  }
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  return ends;
}

/// How far the blended steps stray from the path, as a multiple of what is allowed.
double straying(const MotionPath& path, const TimeInterval& interval, const Motion& steps) {
  const int count = static_cast<int>(steps.size());
  const std::vector<double> ends = smooth_pieces(path, interval, count);
  Point axis_error{};
  Point axis_length = splat(double{kTiny});
  double origin_error = 0;
  Bounds<double> travel;
  for (const Transform& step : steps) travel.add(step.origin);

  const auto lengths = [](const Point& x, const Point& y, const Point& z) {
    return Point{length(x), length(y), length(z)};
  };
  for (std::size_t piece = 1; piece < ends.size(); ++piece) {
    const double width = ends[piece] - ends[piece - 1];
    for (const double probe : kProbes) {
      const double fraction = ends[piece - 1] + width * probe;
      const int before = std::min(static_cast<int>(fraction * (count - 1)), count - 2);
      const Transform guess = blend(steps[before], steps[before + 1], fraction * (count - 1) - before);
      const Transform truth = path.at(interval.at(fraction));
      axis_error += lengths(guess.x - truth.x, guess.y - truth.y, guess.z - truth.z) * (width / 2);
      axis_length = max(axis_length, lengths(truth.x, truth.y, truth.z));
      origin_error += length(guess.origin - truth.origin) * (width / 2);
      travel.add(truth.origin);
    }
  }
  const double distance = length(travel.size()) + kRounding * length(travel.centre()) + kTiny;
  return max(max_part(axis_error / axis_length) / kAxisTolerance,
             origin_error / (distance * kOriginTolerance + path.size * kAxisTolerance));
}

Motion fit_steps(const MotionPath& path, const TimeInterval& interval, int most) {
  if (interval.length() == 0) return {path.at(interval.open)};
  for (int count = 2;;) {
    Motion steps = sample(path, interval, count);
    const double error = straying(path, interval, steps);
    if (error > 1 && count < most) {
      // Error falls as the square of the step. The least growth bounds the work on paths that jump.
      count = static_cast<int>(min(std::ceil((count - 1) * max(1.02 * sqrt(error), 1.1)) + 1, most)) | 1;
      if (path.uses_dyadic_steps) count = min(static_cast<int>(std::bit_ceil(count - 1U)) + 1, most);
      continue;
    }
    if (count == 2 && steps[0] == steps[1]) steps.pop_back();
    return steps;
  }
}

}  // namespace

MotionPath operator*(const MotionPath& outer, const MotionPath& inner) {
  MotionPath both{[carry = outer.at, local = inner.at](double time) { return carry(time) * local(time); }, outer.keys};
  both.keys.insert(both.keys.end(), inner.keys.begin(), inner.keys.end());
  both.uses_dyadic_steps = outer.uses_dyadic_steps || inner.uses_dyadic_steps;
  return both;
}

int count_steps(const MotionPath& path, const TimeInterval& interval, int most) {
  return static_cast<int>(fit_steps(path, interval, most).size());
}

double time_of_step(const TimeInterval& interval, int step, int count) {
  return interval.at(step / max(count - 1.0, 1));
}

Motion resample(const MotionPath& path, const TimeInterval& interval) {
  return fit_steps(path, interval, kMaxMotionSteps);
}

}  // namespace sfumato
