// Tells a lit room from a model with emissive details, by a few rays.
#pragma once

#include <optional>

#include "scene/studio/framed_geometry.hpp"

namespace sfumato {

/// Whether emissive surfaces are strong enough, and so placed, as to light the rest. `eye` is the camera, if any.
bool is_lit_by_emission(const FramedGeometry& framed, const std::optional<Point>& eye);

struct Walls {
  int count = 0;            ///< How many of the four upright sides of the bounds are closed.
  double open_azimuth = 0;  ///< The side from which one sees furthest in, in degrees from +Z toward +X.
};

Walls find_walls(const FramedGeometry& framed);

}  // namespace sfumato
