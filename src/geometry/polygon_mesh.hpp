// The polygon mesh that every mesh reader fills in, and the steps from there to a model's triangles.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "math/vector.hpp"
#include "sfumato/error.hpp"
#include "sfumato/model.hpp"

namespace sfumato {

inline constexpr std::uint32_t kAbsent = UINT32_MAX;

/// One corner of a face: indices into a PolygonMesh, which its reader has checked.
struct FaceCorner {
  std::uint32_t position = 0;
  std::uint32_t uv = kAbsent;
  std::uint32_t normal = kAbsent;
  bool operator==(const FaceCorner&) const = default;
};

struct FaceStyle {
  static constexpr std::uint32_t kFlat = 0;
  std::uint32_t material = kAbsent;  ///< Into Model::materials.
  std::uint32_t smoothing = 1;       ///< Faces without normals blend only with those of the same number.
};

/// The triangles that one polygon became.
struct Fan {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Geometry as mesh files hold it. Without triangles it is a point cloud.
struct PolygonMesh {
  std::vector<Vec3<double>> positions{};
  std::vector<Float3> colors{};  ///< None, or one for each position: sRGB, up to 1, 255 or 65535.
  bool colors_are_integers = false;
  std::vector<Float2> uvs{};  ///< From the bottom left.
  std::vector<Vec3<float>> normals{};

  /// The corners' indices, three to a triangle. Those of UVs and of normals are empty until some corner has one.
  std::vector<std::uint32_t> corner_positions{}, corner_uvs{}, corner_normals{};
  std::vector<FaceStyle> styles{};  ///< One for each triangle.
  std::vector<Fan> fans{};

  [[nodiscard]] std::size_t triangle_count() const { return styles.size(); }
  [[nodiscard]] const Vec3<double>& place_of(std::size_t corner) const { return positions[corner_positions[corner]]; }
  [[nodiscard]] FaceCorner corner(std::size_t index) const {
    return {corner_positions[index], corner_uvs.empty() ? kAbsent : corner_uvs[index],
            corner_normals.empty() ? kAbsent : corner_normals[index]};
  }
  /// Overwrites a corner. `to` must be a corner that the mesh already has.
  void set_corner(std::size_t index, const FaceCorner& to) {
    corner_positions[index] = to.position;
    if (!corner_uvs.empty()) corner_uvs[index] = to.uv;
    if (!corner_normals.empty()) corner_normals[index] = to.normal;
  }

  void reserve(std::size_t vertices, std::size_t triangles);

  /// Adds a polygon as a fan. Its positions may come later. One of fewer than three corners is dropped.
  void add_polygon(std::span<const FaceCorner> corners, FaceStyle style);

  /// Gives each triangle its colour, if there are any and vertices have none. The last colour is for all that are left.
  void paint_triangles(std::span<const Float3> triangle_colors);
};

/// Throws if a mesh is past the limits, or will not fit in memory.
void require_room_for_mesh(std::size_t vertices, std::size_t triangles, const std::filesystem::path& file);

/// The warning for a file that goes on after what its header counts.
Diagnostic left_over(const std::filesystem::path& file, std::size_t bytes);

/// The error for an index past the last vertex, in a format that counts from 0.
Error no_such_vertex(const Location& where, double index, std::size_t count);

/// Triangulates anew the polygons that a fan does not cover, which are the concave ones.
void cut_concave_polygons(PolygonMesh& polygons, const std::filesystem::path& file);

/// Leaves every corner with a unit normal, smooth but for creases; or none, if all faces are flat.
void complete_normals(PolygonMesh& polygons);

/// A radius at which spheres on these points just close up into a surface.
float point_radius(std::span<const Float3> points);

/// Gives points and lines a radius from the size of the whole model at rest, for formats in which they may be spread
/// over many meshes. `meshes` are those that the nodes' parts point to.
void set_radii(const std::vector<Node>& nodes, const std::vector<std::shared_ptr<Mesh>>& meshes);

/// SketchUp, and so ShapeNet, writes each side of a face as a triangle of its own, for viewers that cull backs. Where
/// the two are in different parts, this moves one slightly off the other, so that each side shows its own material.
/// The parts share one space.
void separate_coincident_faces(std::span<Part> parts);

/// A node with one part for each material. Adds a neutral material to `model` for faces that have none.
Node to_node(PolygonMesh polygons, Model& model);

}  // namespace sfumato
