// Telling a lit room from a model with glowing details, by a few rays.
#pragma once

#include <optional>

#include "scene/studio/subject.hpp"

namespace sfumato {

bool is_inside(const Point& point, const Bounds<double>& bounds);

/// Whether glowing surfaces are strong enough, and so placed, as to light the rest. `eye` is the camera, if any.
bool is_lit_by_glow(const Subject& subject, const std::optional<Point>& eye);

struct Walls {
  int count = 0;            ///< Of the four upright sides of the bounds.
  double open_azimuth = 0;  ///< The side from which one sees furthest in, in degrees from +Z toward +X.
};

Walls find_walls(const Subject& subject);

}  // namespace sfumato
