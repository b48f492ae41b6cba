// The bounds and the support function of posed geometry, by its real vertices and curved sides, at the first step of
// its motion.
#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "math/bounds.hpp"
#include "scene/animation/rotation.hpp"
#include "scene/posed_scene.hpp"

namespace sfumato {

/// A posed mesh's vertices at its first step, in its own space.
const std::vector<Float3>& vertices_of(const PosedMesh& posed);

/// Remembers the boxes of rigid meshes, so that each is found once for all its instances and for later frames.
class MeshBounds {
 public:
  /// The box round the vertices of each posed mesh, in its own space, over all its deformations. Forgets the meshes
  /// that this scene does not have.
  std::vector<Bounds<double>> of(const PosedScene& posed_scene);

 private:
  std::unordered_map<std::shared_ptr<const Mesh>, Bounds<double>> known_;
};

/// For each direction, the greatest dot product with any point of the geometry: its support function. Minus infinity
/// if there is none.
std::vector<double> support_of(const PosedScene& posed_scene, std::span<const Point> directions);

Bounds<double> bounds_of(const PosedScene& posed_scene);

/// Removes the meshes and shapes that are not `wanted`.
void keep_only(PosedScene& posed_scene, const std::function<bool(const Appearance&)>& wanted);

}  // namespace sfumato
