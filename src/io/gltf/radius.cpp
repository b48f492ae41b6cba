#include "io/gltf/radius.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "math/bounds.hpp"
#include "scene/animation/rotation.hpp"
#include "util/stop.hpp"

namespace sfumato::gltf {
namespace {

// As shares of the model's diagonal: a line is a few pixels wide when the model fills the picture.
constexpr double kLineRadius = 0.002;
constexpr double kLargestPointRadius = 0.005;

struct Extent {
  Bounds<double> bounds;  ///< In the mesh's own space.
  double scale = 0;       ///< The most that any use of the mesh enlarges it.
};

/// Calls `visit(mesh, to_world)` for every mesh that is drawn.
template <class Visit>
void for_each_use(const std::vector<Node>& nodes, Visit visit) {
  std::vector<Affine<double>> to_world;
  for (const Node& node : nodes) {
    const Affine<double> local = node.matrix ? to_affine(*node.matrix) : to_affine(node.transform);
    to_world.push_back(node.parent ? to_world[*node.parent] * local : local);
    for (const Part& part : node.parts) {
      check_stop_in_loop();
      if (node.instances.empty()) visit(*part.mesh, to_world.back());
      for (const Trs& instance : node.instances) visit(*part.mesh, to_world.back() * to_affine(instance));
    }
  }
}

}  // namespace

void set_radii(const std::vector<Node>& nodes, const std::vector<std::shared_ptr<Mesh>>& meshes) {
  const auto has_area = [](const std::shared_ptr<Mesh>& mesh) { return mesh->topology == Topology::kTriangles; };
  if (std::ranges::all_of(meshes, has_area)) return;

  std::unordered_map<const Mesh*, Extent> extents;
  Bounds<double> whole;
  std::size_t point_count = 0;
  for_each_use(nodes, [&](const Mesh& mesh, const Affine<double>& map) {
    Extent& extent = extents[&mesh];
    if (extent.bounds.empty()) {
      for (const Float3& position : mesh.positions) extent.bounds.add(cast<double>(to_vec(position)));
    }
    extent.scale = std::max({extent.scale, length(map.x), length(map.y), length(map.z)});
    whole.add(transformed(map, extent.bounds));
    if (mesh.topology == Topology::kPoints) point_count += mesh.indices.size();
  });

  const double diagonal = !whole.empty() && length(whole.size()) > 0 ? length(whole.size()) : 1;
  // N points spread over a surface lie about 1 / sqrt(N) of its size apart, and at this radius they close it.
  const double point_radius = std::min(kLargestPointRadius, 1 / std::sqrt(point_count + 1));
  for (const std::shared_ptr<Mesh>& mesh : meshes) {
    if (has_area(mesh)) continue;
    const double scale = extents[mesh.get()].scale;
    const double share = mesh->topology == Topology::kPoints ? point_radius : kLineRadius;
    mesh->radius = static_cast<float>(share * diagonal / (scale > 0 ? scale : 1));
  }
}

}  // namespace sfumato::gltf
