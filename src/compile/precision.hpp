// Keeps the numbers that rays work with small, whatever the scene's own origin.
#pragma once

#include <span>
#include <vector>

#include "math/bounds.hpp"
#include "scene/shot.hpp"

namespace sfumato {

/// A rough box for each mesh and shape, over the whole shutter.
std::vector<Bounds<double>> bounds_of_things(const Shot& shot);

/// Slides it along its axis up to the geometry, which changes nothing in its picture.
void bring_orthographic_camera_near(PosedCamera& camera, std::span<const Bounds<double>> things);

/// A point near the thing that is nearest to the camera. It is rounded coarsely, so that it holds from frame to frame.
Vec3<double> working_origin(const PosedCamera& camera, std::span<const Bounds<double>> things);

}  // namespace sfumato
