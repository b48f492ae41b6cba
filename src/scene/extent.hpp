// How far posed geometry reaches, by its real vertices and curved sides, at the first step of its motion.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "math/bounds.hpp"
#include "scene/rotation.hpp"
#include "scene/shot.hpp"

namespace sfumato {

/// In the mesh's own space.
const std::vector<Float3>& vertices_of(const PosedMesh& posed);

/// For each direction, the greatest dot product with any point of the geometry: its support function. Minus infinity
/// if there is none.
std::vector<double> reach_of(const Shot& shot, std::span<const Point> directions);

Bounds<double> bounds_of(const Shot& shot);

/// Removes the meshes and shapes that are not `wanted`.
void keep_only(Shot& shot, const std::function<bool(const Appearance&)>& wanted);

}  // namespace sfumato
