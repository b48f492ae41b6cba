// How far posed geometry reaches, by its real vertices and curved sides, at the first step of its motion.
#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "math/bounds.hpp"
#include "scene/animation/rotation.hpp"
#include "scene/posed_scene.hpp"

namespace sfumato {

/// In the mesh's own space.
const std::vector<Float3>& vertices_of(const PosedMesh& posed);

Bounds<double> bounds_of(std::span<const Float3> points);

/// A box round the vertices of each of a shot's meshes, in its own space. It is found once for all the instances.
class MeshBoxes {
 public:
  explicit MeshBoxes(const PosedScene& posed_scene);
  MeshBoxes(const MeshBoxes&) = delete;

  const Bounds<double>& operator[](std::size_t mesh) const { return *of_mesh_[mesh]; }

 private:
  std::unordered_map<const Float3*, Bounds<double>> of_vertices_;
  std::vector<const Bounds<double>*> of_mesh_;
};

/// For each direction, the greatest dot product with any point of the geometry: its support function. Minus infinity
/// if there is none.
std::vector<double> reach_of(const PosedScene& posed_scene, std::span<const Point> directions);

Bounds<double> bounds_of(const PosedScene& posed_scene);

/// Removes the meshes and shapes that are not `wanted`.
void keep_only(PosedScene& posed_scene, const std::function<bool(const Appearance&)>& wanted);

}  // namespace sfumato
