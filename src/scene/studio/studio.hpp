#pragma once

#include "scene/studio/framed_geometry.hpp"

namespace sfumato {

/// Adds the light and backdrop of the scene's look, arranged about `eye`, the camera's transform.
void add_studio_light(Scene& scene, const FramedGeometry& framed, const Transform& eye);

/// Adds a shadow catcher under `bounds`, unless the camera would be beneath it.
void add_studio_floor(Scene& scene, const Bounds<double>& bounds, const Transform& eye);

/// Makes every material matte clay. Cut-outs, normal maps and what lights a room are kept.
void turn_to_clay(Scene& scene);

}  // namespace sfumato
