#pragma once

#include "scene/animation/motion_path.hpp"

namespace sfumato {

inline constexpr double kDefaultFocalLength = 50;

/// The camera over an interval. The scene must have a size, and a camera that is placed or a model's own.
PosedCamera pose_camera(const Scene& scene, const TimeInterval& interval);

/// The camera-to-world transform of that camera at one time.
Transform eye_at(const Scene& scene, double time);

}  // namespace sfumato
