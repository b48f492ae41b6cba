#pragma once

#include <cstdint>
#include <optional>

#include "sfumato/types.hpp"

namespace sfumato {

enum class Projection : std::uint8_t { kPerspective, kOrthographic, kPanorama };
enum class LightType : std::uint8_t { kRectangle, kDisk, kSphere, kPoint, kSpot, kSun };

/// What a light gives off, apart from where it is. It shines along local -Z and blocks no rays.
struct Lamp {
  LightType type = LightType::kPoint;
  Color color{1, 1, 1};
  float strength = 1;    ///< Radiance of a rectangle, disk or sphere; intensity of a point or spot; a sun's irradiance.
  Float2 size{1, 1};     ///< Of a rectangle, in metres.
  float radius = 0.5f;   ///< Of a disk or sphere, in metres.
  Float2 cone{0, 45};    ///< Degrees from a spot's axis at which it starts to fade, and is dark.
  float angle = 0.53f;   ///< A sun's diameter, in degrees.
  bool visible = false;  ///< Whether the camera sees it directly.
};

/// What a model's own camera sees. It looks along local -Z, with +Y up.
struct FieldOfView {
  Projection projection = Projection::kPerspective;
  double height = 0;               ///< Degrees, or metres if orthographic.
  std::optional<double> aspect{};  ///< Width over height.
};

}  // namespace sfumato
