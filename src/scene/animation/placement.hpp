#pragma once

#include <optional>

#include "scene/animation/motion_path.hpp"

namespace sfumato {

bool moves(const Placement& placement);

Transform place(const Placement& placement, double time);

/// From where it stands to what it is aimed at, if it is aimed.
std::optional<Point> line_of_sight(const Placement& placement, double time);

/// Refers to `placement`.
Path path_of(const Placement& placement, const Span& span);

/// On a turntable the objects stay where they are, so that the renderer can keep them, and the camera and lights go
/// round the other way. This is what carries those; it refers to `scene`.
Path orbit_of(const Scene& scene);

}  // namespace sfumato
