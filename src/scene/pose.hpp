#pragma once

#include "scene/path.hpp"

namespace sfumato {

/// The meshes, shapes and lights of a shot, with no camera or environment.
Shot pose_contents(const Scene& scene, const Span& span);

}  // namespace sfumato
