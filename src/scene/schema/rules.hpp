// What a value must satisfy beyond its range. The reader of scene files and validate() both apply these rules.
#pragma once

#include <fmt/format.h>

#include "scene/schema/tables.hpp"

namespace sfumato::schema {

/// A rule that the value of `key` breaks.
struct Fault {
  std::string_view key;
  std::string problem;
  std::string remedy;
};

/// Most structs have no rules beyond their ranges.
std::optional<Fault> first_fault(const auto& /*part*/) { return std::nullopt; }

inline std::optional<Fault> first_fault(const Settings& settings) {
  const auto [width, height] = settings.size.value_or(Size{});
  if (std::int64_t{width} * height > limits::kPicturePixels) {
    return Fault{"size", fmt::format("a picture of {}x{} pixels is too large", width, height),
                 fmt::format("keep it to {} pixels in all", limits::kPicturePixels)};
  }
  if (const double samples = settings.samples.value_or(1);
      settings.adaptive != Adaptive::kAuto && samples != std::floor(samples)) {
    return Fault{"samples", fmt::format("'samples' must be a whole number, not '{}'", samples),
                 "round it, or set adaptive to auto, which takes it as an average"};
  }
  if (settings.view && std::abs(settings.view->back()) > 90) {
    return Fault{"view", "the elevation of the view must be from -90 to 90", "give the azimuth first"};
  }
  if (settings.frames && settings.frames->back() < settings.frames->front()) {
    return Fault{"frames", "the last frame comes before the first", "swap them"};
  }
  if (settings.shard && settings.shard->front() >= settings.shard->back()) {
    return Fault{"shard", "there is no such part", "in a shard's I/N, count I from 0 to N - 1"};
  }
  return std::nullopt;
}

inline std::optional<Fault> first_fault(const Camera& camera) {
  if (camera.blades == 1 || camera.blades == 2) {
    return Fault{"blades", fmt::format("'blades' must be 3 or more, not '{}'", camera.blades),
                 "0 gives a round aperture"};
  }
  if (!camera.shutter || camera.shutter->front() <= camera.shutter->back()) return std::nullopt;
  return Fault{"shutter", "the shutter closes before it opens",
               "give how long it is open, or when it opens and closes"};
}

inline std::optional<Fault> first_fault(const Lamp& lamp) {
  if (lamp.cone.front() <= lamp.cone.back()) return std::nullopt;
  return Fault{"cone", "the inner cone is wider than the outer", "swap them"};
}

}  // namespace sfumato::schema
