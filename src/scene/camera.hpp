#pragma once

#include "scene/animation/motion_path.hpp"

namespace sfumato {

inline constexpr double kDefaultFocalLength = 50;

/// The scene has a size, and a camera that is placed or a model's own.
PosedCamera pose_camera(const Scene& scene, const Span& span);

/// Where that camera is.
Transform eye_at(const Scene& scene, double time);

}  // namespace sfumato
