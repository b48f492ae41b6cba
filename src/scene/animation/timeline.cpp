#include "scene/animation/timeline.hpp"

#include <numeric>

#include "sfumato/render.hpp"

namespace sfumato {
namespace {

std::array<int, 2> range_of_frames(const Settings& settings) {
  return settings.frames.value_or(std::array{0, std::max(settings.turntable.value_or(1), 1) - 1});
}

}  // namespace

std::vector<int> frame_numbers(const Settings& settings) {
  const auto [first, last] = range_of_frames(settings);
  std::vector<int> numbers(std::max<std::int64_t>(std::int64_t{last} - first + 1, 0));
  std::iota(numbers.begin(), numbers.end(), std::int64_t{first});
  return numbers;
}

TimeInterval shutter_interval(const Scene& scene, int frame) {
  const Settings& settings = scene.settings;
  const bool sequence = settings.frames || settings.turntable;
  const auto [opens, closes] = scene.camera.shutter.value_or(Double2{0, sequence ? 0.5 / settings.fps : 0});
  const double time = settings.at + frame / settings.fps;
  const TimeInterval interval{time + opens, time + closes + scene.camera.rolling_shutter};
  return settings.without.contains(Effect::kMotion) ? TimeInterval{interval.middle(), interval.middle()} : interval;
}

std::optional<double> seconds_for_all_frames(const Settings& settings) {
  if (!settings.time) return std::nullopt;
  const auto [first, last] = range_of_frames(settings);
  return *settings.time * std::max(1.0 + last - first, 1.0);
}

double turntable_angle(const Settings& settings, double time) {
  return settings.turntable ? 360 * (time - settings.at) * settings.fps / *settings.turntable : 0;
}

}  // namespace sfumato
