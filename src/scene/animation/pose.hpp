#pragma once

#include "scene/animation/motion_path.hpp"

namespace sfumato {

/// The meshes, shapes and lights of a shot, with no camera or environment.
PosedScene pose_contents(const Scene& scene, const Span& span);

}  // namespace sfumato
