// Radii for points and lines, whose files give them none.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include "geometry/polygon_mesh.hpp"
#include "math/bounds.hpp"
#include "scene/animation/rotation.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr float kRadiusOfLonePoint = 0.01f;
constexpr float kRadiusOverSpacing = 0.75f;   // closes the gaps of a square grid
constexpr float kLargestCloudRadius = 0.02f;  // of the cloud's diagonal, so that a handful of points stay points

// As fractions of the model's diagonal: a line is a few pixels wide when the model fills the picture.
constexpr double kLineRadius = 0.002;
constexpr double kLargestPointRadius = 0.005;

struct MeshUses {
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

/// The distance to the fourth nearest point elsewhere, which on a square grid is one step. Infinite if there are too
/// few.
float distance_to_neighbours(const Vec3<float>& from, std::span<const Float3> points) {
  Float4 nearest{kInfinity, kInfinity, kInfinity, kInfinity};
  for (const Float3& point : points) {
    const Vec3<float> offset = to_vec(point) - from;
    const float squared = dot(offset, offset);
    if (squared >= nearest.back() || squared == 0) continue;
    nearest.back() = squared;
    std::ranges::sort(nearest);
  }
  return sqrt(nearest.back());
}

}  // namespace

float point_radius(std::span<const Float3> points) {
  const Bounds<float> bounds = bounds_of<float>(points);
  if (bounds.empty() || bounds.low == bounds.high) return kRadiusOfLonePoint;

  // The median of a few probes is good to a few percent, and searching all points for them is quicker than any tree.
  std::array<float, 41> spacings{};
  tbb::parallel_for(std::size_t{0}, spacings.size(), [&](std::size_t probe) {
    check_stop();
    const double fraction = std::fmod(double(probe) * std::numbers::phi, 1);
    spacings[probe] = distance_to_neighbours(to_vec(points[std::size_t(fraction * double(points.size()))]), points);
  });
  std::ranges::sort(spacings);
  return min(kRadiusOverSpacing * spacings[spacings.size() / 2], kLargestCloudRadius * length(bounds.size()));
}

void set_radii(const std::vector<Node>& nodes, const std::vector<std::shared_ptr<Mesh>>& meshes) {
  const auto has_area = [](const std::shared_ptr<Mesh>& mesh) { return mesh->topology == Topology::kTriangles; };
  if (std::ranges::all_of(meshes, has_area)) return;

  std::unordered_map<const Mesh*, MeshUses> extents;
  Bounds<double> whole;
  std::size_t point_count = 0;
  for_each_use(nodes, [&](const Mesh& mesh, const Affine<double>& map) {
    MeshUses& extent = extents[&mesh];
    if (extent.bounds.empty()) extent.bounds = bounds_of<double>(mesh.positions);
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
    const double fraction = mesh->topology == Topology::kPoints ? point_radius : kLineRadius;
    mesh->radius = static_cast<float>(fraction * diagonal / (scale > 0 ? scale : 1));
  }
}

}  // namespace sfumato
