#include "geometry/polygon_mesh.hpp"

#include <fmt/format.h>

#include <utility>

#include "sfumato/limits.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {

void require_room_for_mesh(std::size_t vertices, std::size_t triangles, const std::filesystem::path& file) {
  constexpr double kBytesToRead = 40;  // at least, for each vertex and for each triangle
  require_at_most(double(vertices), limits::kPrimitives, "vertices", {file});
  require_at_most(double(triangles), limits::kPrimitives, "triangles", {file});
  require_memory(kBytesToRead * double(vertices + triangles),
                 fmt::format("{} vertices and {} triangles", vertices, triangles), {file});
}

void PolygonMesh::reserve(std::size_t vertices, std::size_t triangles) {
  positions.reserve(vertices);
  corner_positions.reserve(3 * triangles);
  styles.reserve(triangles);
}

void PolygonMesh::add_polygon(std::span<const FaceCorner> corners, FaceStyle style) {
  check_stop_in_loop();
  const auto add_optional = [&](std::vector<std::uint32_t>& indices, std::uint32_t index) {
    if (indices.empty()) {
      if (index == kAbsent) return;
      indices.reserve(corner_positions.capacity());
      indices.resize(corner_positions.size(), kAbsent);
    }
    indices.push_back(index);
  };
  if (corners.size() > 3) fans.push_back({std::uint32_t(triangle_count()), std::uint32_t(corners.size() - 2)});
  for (std::size_t i = 2; i < corners.size(); ++i) {
    for (const std::size_t k : {std::size_t{0}, i - 1, i}) {
      add_optional(corner_uvs, corners[k].uv);
      add_optional(corner_normals, corners[k].normal);
      corner_positions.push_back(corners[k].position);
    }
    styles.push_back(style);
  }
}

void PolygonMesh::paint_triangles(std::span<const Float3> triangle_colors) {
  if (triangle_colors.empty() || !colors.empty()) return;
  const std::vector<Vec3<double>> shared = std::exchange(positions, {});
  for (std::uint32_t i = 0; i < corner_positions.size(); ++i) {
    positions.push_back(shared[std::exchange(corner_positions[i], i)]);
    colors.push_back(triangle_colors[min<std::size_t>(i / 3, triangle_colors.size() - 1)]);
  }
}

Error no_such_vertex(const Location& where, double index, std::size_t count) {
  return Error{{where, fmt::format("a face uses vertex {}, and the file has {}", index, count),
                "indices count from 0; export the model again"}};
}

Diagnostic left_over(const std::filesystem::path& file, std::size_t bytes) {
  return {{file},
          fmt::format("{} bytes follow all that the header counts, and are left out", bytes),
          "if a part of the model is missing, export it again"};
}

}  // namespace sfumato
