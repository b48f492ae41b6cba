#pragma once

#include "scene/animation/motion_path.hpp"

namespace sfumato {

/// The meshes, shapes and lights of a posed scene, with no camera or environment.
PosedScene pose_contents(const Scene& scene, const TimeInterval& interval);

}  // namespace sfumato
