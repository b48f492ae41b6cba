#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <compare>

#include "geometry/polygon_mesh.hpp"
#include "math/vector.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// The gap that is opened, as a fraction of the largest coordinate: about a hundred steps of a float.
constexpr float kGap = 1e-5f;

using TrianglePositions = std::array<Float3, 3>;

struct Face {
  std::uint64_t key = 0;  ///< The same for the same corners in any order.
  std::uint32_t part = 0;
  std::uint32_t triangle = 0;
  auto operator<=>(const Face&) const = default;
};

TrianglePositions corners_of(const Mesh& mesh, std::size_t triangle) {
  const auto corner = [&](std::size_t i) { return mesh.positions[mesh.indices[3 * triangle + i]]; };
  return {corner(0), corner(1), corner(2)};
}

std::uint64_t key_of(const TrianglePositions& corners) {
  check_stop_in_loop();
  std::uint64_t sum = 0;
  for (const Float3& corner : corners) {
    std::uint64_t hash = 0;
    for (const float coordinate : corner) {
      hash = (hash ^ std::bit_cast<std::uint32_t>(coordinate + 0.f)) * 0x9e3779b97f4a7c15;  // -0 + 0 is 0
      hash ^= hash >> 29;
    }
    sum += hash;
  }
  return sum;
}

bool are_back_to_back(const TrianglePositions& a, const TrianglePositions& b) {
  return a == TrianglePositions{b[0], b[2], b[1]} || a == TrianglePositions{b[1], b[0], b[2]} ||
         a == TrianglePositions{b[2], b[1], b[0]};
}

/// For each part, its triangles that lie back to back with one of an earlier part.
std::vector<std::vector<std::uint32_t>> later_coincident_faces(std::span<const Part> parts) {
  std::vector<Face> faces;
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    const Mesh& mesh = *parts[part].mesh;
    if (mesh.topology != Topology::kTriangles) continue;
    for (std::uint32_t i = 0; i < mesh.indices.size() / 3; ++i) faces.push_back({key_of(corners_of(mesh, i)), part, i});
  }
  tbb::parallel_sort(faces);

  const auto corners = [&](const Face& face) { return corners_of(*parts[face.part].mesh, face.triangle); };
  std::vector<std::vector<std::uint32_t>> coincident(parts.size());
  const Face* first = faces.data();
  for (const Face& face : faces) {
    check_stop_in_loop();
    if (face.key != first->key) first = &face;
    if (face.part != first->part && are_back_to_back(corners(face), corners(*first))) {
      coincident[face.part].push_back(face.triangle);
    }
  }
  return coincident;
}

/// Gives the triangle vertices of its own, further toward its front.
void offset_triangle(Mesh& mesh, std::size_t triangle, double gap) {
  const TrianglePositions corners = corners_of(mesh, triangle);
  const auto corner = [&](std::size_t i) { return cast<double>(to_vec(corners[i])); };
  const Vec3<double> step = normalize(cross(corner(1) - corner(0), corner(2) - corner(0))) * gap;
  for (std::size_t i = 0; i < 3; ++i) {
    std::uint32_t& index = mesh.indices[3 * triangle + i];
    const auto copy = [&](auto& attribute) {
      if (!attribute.empty()) attribute.push_back(attribute[index]);
    };
    copy(mesh.normals);
    copy(mesh.uvs[0]);
    copy(mesh.colors);
    index = mesh.positions.size();
    mesh.positions.push_back(to_array(cast<float>(corner(i) + step)));
  }
}

}  // namespace

void separate_coincident_faces(std::span<Part> parts) {
  if (parts.size() < 2) return;
  const std::vector<std::vector<std::uint32_t>> coincident = later_coincident_faces(parts);
  float largest_coordinate = 0;
  for (const Part& part : parts) {
    for (const Float3& position : part.mesh->positions)
      largest_coordinate = max(largest_coordinate, max_part(abs(to_vec(position))));
  }
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (coincident[part].empty()) continue;
    Mesh mesh = *parts[part].mesh;
    for (const std::uint32_t triangle : coincident[part]) offset_triangle(mesh, triangle, kGap * largest_coordinate);
    parts[part].mesh = std::make_shared<const Mesh>(std::move(mesh));
  }
}

}  // namespace sfumato
