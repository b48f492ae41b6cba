// What resolve_scene() gives a scene that lacks it: a camera, light and a floor.
#pragma once

#include <optional>

#include "scene/studio/framed_geometry.hpp"

namespace sfumato {

/// Degrees round and up, as in Settings::view, from which an object of these proportions shows best.
Double2 default_view(const Point& size);

/// Places the camera so that the geometry spans `fill` of the picture's width or height, in all frames. The scene has a
/// size, and a pivot if it has a turntable.
void frame_from_outside(Scene& scene, const FramedGeometry& framed, const Double2& view, double fill);

/// Stands a wide lens in a closed room, near the side that `view` names.
void frame_from_inside(Scene& scene, const FramedGeometry& framed, const Double2& view);

/// The depth of the near side of what the camera has in view.
double depth_to_focus(const FramedGeometry& framed, const PosedCamera& camera, const Size& size);

/// Whether emissive surfaces are strong enough, and so placed, as to light the rest. `eye` is the camera, if any.
bool is_lit_by_emission(const FramedGeometry& framed, const std::optional<Point>& eye);

struct Walls {
  int count = 0;            ///< How many of the four upright sides of the bounds are closed.
  double open_azimuth = 0;  ///< The side from which one sees furthest in, in degrees from +Z toward +X.
};

Walls find_walls(const FramedGeometry& framed);

/// Adds the light and backdrop of the scene's look, arranged about `eye`, the camera's transform.
void add_studio_light(Scene& scene, const FramedGeometry& framed, const Transform& eye);

/// Adds a shadow catcher under `bounds`, unless the camera would be beneath it.
void add_studio_floor(Scene& scene, const Bounds<double>& bounds, const Transform& eye);

/// Makes every material matte clay. Cut-outs, normal maps and what lights a room are kept.
void turn_to_clay(Scene& scene);

}  // namespace sfumato
