#pragma once

#include "sfumato/scene.hpp"

namespace sfumato {

/// An interval of time in seconds. A frame's runs from the first moment that any pixel sees to the last.
struct TimeInterval {
  double open = 0;
  double close = 0;

  [[nodiscard]] double length() const { return close - open; }
  [[nodiscard]] double at(double fraction) const { return open + length() * fraction; }
  [[nodiscard]] double middle() const { return at(0.5); }
  [[nodiscard]] bool surrounds(double time) const { return open < time && time < close; }
};

/// The time during which a frame's shutter is open. It has no length without Effect::kMotion.
TimeInterval shutter_interval(const Scene& scene, int frame);

/// Settings::time is for each frame, so the work that the frames share may take as long as they all do.
std::optional<double> seconds_for_all_frames(const Settings& settings);

/// Degrees by which a turntable has turned the objects, anticlockwise from above; 0 without one.
double turntable_angle(const Settings& settings, double time);

}  // namespace sfumato
