#include "scene/studio/extent.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "util/stop.hpp"

namespace sfumato {
namespace {

/// Past this many, in one direction, instances count as their boxes: there are so many that each is a speck.
constexpr std::size_t kMostVerticesVisited = 20'000'000;

/// The direction whose dot product with local points is that of `direction` with their images, less a constant.
Point pulled_back(const Transform& map, const Point& direction) {
  return {dot(map.x, direction), dot(map.y, direction), dot(map.z, direction)};
}

double reach_of_unit_shape(ShapeType type, const Point& direction) {
  const auto [x, y, z] = abs(direction);
  switch (type) {
    case ShapeType::kSphere:
      return length(direction);
    case ShapeType::kPlane:
      return x + z;
    case ShapeType::kDisk:
      return std::hypot(x, z);
    case ShapeType::kCylinder:
      return std::hypot(x, z) + y;
    case ShapeType::kBox:
      break;
  }
  return x + y + z;
}

double reach_of_vertices(const std::vector<Float3>& vertices, const Point& direction) {
  check_stop();
  double reach = -kInfinity;
  for (const Float3& vertex : vertices) reach = max(reach, dot(cast<double>(to_vec(vertex)), direction));
  return reach;
}

/// `local_reach` measures the vertices along a direction in the mesh's own space.
template <class LocalReach>
double reach_of_mesh(const PosedMesh& posed, const Point& direction, LocalReach local_reach) {
  check_stop_in_loop();
  const Point local = pulled_back(posed.motion[0], direction);
  const double thickness = posed.mesh->topology == Topology::kTriangles ? 0 : posed.mesh->radius * length(local);
  return dot(posed.motion[0].origin, direction) + local_reach(local) + thickness;
}

double reach_along(const PosedScene& posed_scene, const MeshBoxes& boxes, const Point& direction) {
  double reach = -kInfinity;
  for (const PosedShape& shape : posed_scene.shapes) {
    const Transform& map = shape.motion[0];
    reach = max(reach, dot(map.origin, direction) + reach_of_unit_shape(shape.type, pulled_back(map, direction)));
  }
  if (posed_scene.meshes.empty()) return reach;

  std::vector<double> by_box(posed_scene.meshes.size());
  for (std::size_t i = 0; i < by_box.size(); ++i) {
    by_box[i] = reach_of_mesh(posed_scene.meshes[i], direction, [&](const Point& local) {
      return dot(boxes[i].centre(), local) + dot(boxes[i].size(), abs(local)) / 2;
    });
  }
  // Only a mesh whose box reaches further than the best so far need be looked into, so start with the likeliest.
  std::size_t visited = 0;
  const auto look_into = [&](std::size_t i) {
    if (by_box[i] <= reach) return;
    const std::vector<Float3>& vertices = vertices_of(posed_scene.meshes[i]);
    const auto by_vertices = [&](const Point& local) { return reach_of_vertices(vertices, local); };
    if (visited < kMostVerticesVisited) by_box[i] = reach_of_mesh(posed_scene.meshes[i], direction, by_vertices);
    visited += vertices.size();
    reach = max(reach, by_box[i]);
  };
  look_into(std::ranges::max_element(by_box) - by_box.begin());
  for (std::size_t i = 0; i < by_box.size(); ++i) look_into(i);
  return reach;
}

}  // namespace

const std::vector<Float3>& vertices_of(const PosedMesh& posed) {
  return posed.deformations.empty() ? posed.mesh->positions : posed.deformations[0].positions;
}

MeshBoxes::MeshBoxes(const PosedScene& posed_scene) {
  of_mesh_.reserve(posed_scene.meshes.size());
  for (const PosedMesh& posed : posed_scene.meshes) {
    const auto [entry, is_new] = of_vertices_.try_emplace(vertices_of(posed).data());
    of_mesh_.push_back(&entry->second);
    if (is_new) entry->second = bounds_of(vertices_of(posed));
  }
}

Bounds<double> bounds_of(std::span<const Float3> points) {
  Bounds<float> bounds;
  for (const Float3& point : points) bounds.add(to_vec(point));
  return bounds.empty() ? Bounds<double>{} : Bounds<double>{cast<double>(bounds.low), cast<double>(bounds.high)};
}

std::vector<double> reach_of(const PosedScene& posed_scene, std::span<const Point> directions) {
  const MeshBoxes boxes{posed_scene};
  std::vector<double> reach(directions.size());
  tbb::parallel_for(std::size_t{0}, reach.size(),
                    [&](auto i) { reach[i] = reach_along(posed_scene, boxes, directions[i]); });
  return reach;
}

Bounds<double> bounds_of(const PosedScene& posed_scene) {
  constexpr std::array<Point, 6> kAxes{{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const std::vector<double> reach = reach_of(posed_scene, kAxes);
  return {Point{} - Point{reach[0], reach[1], reach[2]}, {reach[3], reach[4], reach[5]}};
}

void keep_only(PosedScene& posed_scene, const std::function<bool(const Appearance&)>& wanted) {
  const auto unwanted = [&](const auto& thing) { return !wanted(thing.appearance); };
  std::erase_if(posed_scene.meshes, unwanted);
  std::erase_if(posed_scene.shapes, unwanted);
}

}  // namespace sfumato
