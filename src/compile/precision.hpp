// Keeps the numbers that rays work with small, whatever the scene's own origin.
#pragma once

#include <span>
#include <vector>

#include "math/bounds.hpp"
#include "scene/studio/extent.hpp"

namespace sfumato {

/// A rough box for each mesh and shape, over the whole shutter.
std::vector<Bounds<double>> instance_bounds(const PosedScene& posed_scene, MeshBounds& known);

/// Slides an orthographic camera along its axis up to the geometry, which leaves its picture the same. Returns how far.
double bring_orthographic_camera_near(PosedCamera& camera, std::span<const Bounds<double>> instances);

/// Throws if the instances and the camera span more than limits::kSceneSpan.
void require_span(const PosedCamera& camera, std::span<const Bounds<double>> instances);

/// A point near the instance that is nearest to the camera. Meshes are built about it, so it is chosen to hold
/// while the camera moves.
Vec3<double> working_origin(const PosedCamera& camera, std::span<const Bounds<double>> instances);

}  // namespace sfumato
