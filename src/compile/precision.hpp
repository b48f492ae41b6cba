// Keeps the numbers that rays work with small, whatever the scene's own origin.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "math/bounds.hpp"
#include "scene/posed_scene.hpp"

namespace sfumato {

/// Of rigid meshes, in their own space.
using MeshBounds = std::unordered_map<std::shared_ptr<const Mesh>, Bounds<double>>;

/// A rough box for each mesh and shape, over the whole shutter. `known` is used, and left with the shot's meshes.
std::vector<Bounds<double>> bounds_of_things(const PosedScene& posed_scene, MeshBounds& known);

/// Slides it along its axis up to the geometry, which changes nothing in its picture. Returns how far.
double bring_orthographic_camera_near(PosedCamera& camera, std::span<const Bounds<double>> things);

/// Throws if the things and the camera span more than limits::kSceneSpan.
void require_span(const PosedCamera& camera, std::span<const Bounds<double>> things);

/// A point near the thing that is nearest to the camera. Meshes are built about it, so it is chosen to hold
/// while the camera moves.
Vec3<double> working_origin(const PosedCamera& camera, std::span<const Bounds<double>> things);

}  // namespace sfumato
