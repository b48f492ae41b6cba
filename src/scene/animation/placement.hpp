#pragma once

#include <optional>

#include "scene/animation/motion_path.hpp"

namespace sfumato {

bool moves(const Placement& placement);

Transform place(const Placement& placement, double time);

/// The vector from a placement's position to its `look_at` target, if it has one.
std::optional<Point> line_of_sight(const Placement& placement, double time);

/// The placement as a function of time. The result refers to `placement`.
MotionPath path_of(const Placement& placement, const TimeInterval& interval);

/// On a turntable the objects stay where they are, so that the renderer can keep them, and the camera and lights go
/// round the other way. This is what carries those; it refers to `scene`.
MotionPath orbit_of(const Scene& scene);

}  // namespace sfumato
