#include "scene/studio/extent.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

#include "util/stop.hpp"

namespace sfumato {
namespace {

/// The most vertices to visit for one direction. Past it, instances are so many and small that their boxes serve.
constexpr std::size_t kMostVerticesVisited = 20'000'000;

/// The direction whose dot product with local points is that of `direction` with their images, less a constant.
Point pulled_back(const Transform& map, const Point& direction) {
  return {dot(map.x, direction), dot(map.y, direction), dot(map.z, direction)};
}

double support_of_unit_shape(ShapeType type, const Point& direction) {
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

double support_of_vertices(const std::vector<Float3>& vertices, const Point& direction) {
  check_stop();
  double support = -kInfinity;
  for (const Float3& vertex : vertices) support = max(support, dot(cast<double>(to_vec(vertex)), direction));
  return support;
}

/// `local_support` measures the vertices along a direction in the mesh's own space.
template <class LocalSupport>
double support_of_mesh(const PosedMesh& posed, const Point& direction, LocalSupport local_support) {
  check_stop_in_loop();
  const Point local = pulled_back(posed.motion[0], direction);
  const double thickness = posed.mesh->topology == Topology::kTriangles ? 0 : posed.mesh->radius * length(local);
  return dot(posed.motion[0].origin, direction) + local_support(local) + thickness;
}

double support_along(const PosedScene& posed_scene, std::span<const Bounds<double>> boxes, const Point& direction) {
  double support = -kInfinity;
  for (const PosedShape& shape : posed_scene.shapes) {
    const Transform& map = shape.motion[0];
    support = max(support, dot(map.origin, direction) + support_of_unit_shape(shape.type, pulled_back(map, direction)));
  }
  if (posed_scene.meshes.empty()) return support;

  std::vector<double> by_box(posed_scene.meshes.size());
  for (std::size_t i = 0; i < by_box.size(); ++i) {
    by_box[i] = support_of_mesh(posed_scene.meshes[i], direction, [&](const Point& local) {
      return dot(boxes[i].centre(), local) + dot(boxes[i].size(), abs(local)) / 2;
    });
  }
  // Only a mesh whose box reaches further than the best so far need be looked into, so start with the likeliest.
  std::size_t visited = 0;
  const auto look_into = [&](std::size_t i) {
    if (by_box[i] <= support) return;
    const std::vector<Float3>& vertices = vertices_of(posed_scene.meshes[i]);
    const auto by_vertices = [&](const Point& local) { return support_of_vertices(vertices, local); };
    if (visited < kMostVerticesVisited) by_box[i] = support_of_mesh(posed_scene.meshes[i], direction, by_vertices);
    visited += vertices.size();
    support = max(support, by_box[i]);
  };
  look_into(std::ranges::max_element(by_box) - by_box.begin());
  for (std::size_t i = 0; i < by_box.size(); ++i) look_into(i);
  return support;
}

}  // namespace

const std::vector<Float3>& vertices_of(const PosedMesh& posed) {
  return posed.deformations.empty() ? posed.mesh->positions : posed.deformations[0].positions;
}

std::vector<Bounds<double>> MeshBounds::of(const PosedScene& posed_scene) {
  auto earlier = std::exchange(known_, {});
  std::vector<Bounds<double>> boxes;
  boxes.reserve(posed_scene.meshes.size() + posed_scene.shapes.size());
  for (const PosedMesh& posed : posed_scene.meshes) {
    check_stop_in_loop();
    Bounds<double>& box = boxes.emplace_back();
    for (const Deformation& step : posed.deformations) box.add(bounds_of<double>(step.positions));
    if (!box.empty()) continue;
    known_.insert(earlier.extract(posed.mesh));
    if (!known_.contains(posed.mesh)) known_[posed.mesh] = bounds_of<double>(posed.mesh->positions);
    box = known_[posed.mesh];
  }
  return boxes;
}

std::vector<double> support_of(const PosedScene& posed_scene, std::span<const Point> directions) {
  const std::vector<Bounds<double>> boxes = MeshBounds{}.of(posed_scene);
  std::vector<double> support(directions.size());
  tbb::parallel_for(std::size_t{0}, support.size(),
                    [&](auto i) { support[i] = support_along(posed_scene, boxes, directions[i]); });
  return support;
}

Bounds<double> bounds_of(const PosedScene& posed_scene) {
  constexpr std::array<Point, 6> kAxes{{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const std::vector<double> support = support_of(posed_scene, kAxes);
  return {Point{} - Point{support[0], support[1], support[2]}, {support[3], support[4], support[5]}};
}

void keep_only(PosedScene& posed_scene, const std::function<bool(const Appearance&)>& wanted) {
  const auto unwanted = [&](const auto& posed) { return !wanted(posed.appearance); };
  std::erase_if(posed_scene.meshes, unwanted);
  std::erase_if(posed_scene.shapes, unwanted);
}

}  // namespace sfumato
