#pragma once

#include "scene/studio/framed_geometry.hpp"

namespace sfumato {

/// Degrees round and up, as in Settings::view, from which a thing of these proportions shows best.
Double2 default_view(const Point& size);

/// Places the camera so that the geometry spans `fill` of the picture's width or height, in all frames. The scene has a
/// size, and a pivot if it has a turntable.
void frame_from_outside(Scene& scene, const FramedGeometry& framed, const Double2& view, double fill);

/// Stands a wide lens in a closed room, near the side that `view` names.
void frame_from_inside(Scene& scene, const FramedGeometry& framed, const Double2& view);

/// The depth of the near side of what the camera has in view.
double depth_to_focus(const FramedGeometry& framed, const PosedCamera& camera, const Size& size);

}  // namespace sfumato
