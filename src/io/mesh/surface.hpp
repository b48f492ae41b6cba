// What every mesh reader fills in, and the steps from there to a model.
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

/// Indices into a Surface, which its reader has checked.
struct Corner {
  std::uint32_t position = 0;
  std::uint32_t uv = kAbsent;
  std::uint32_t normal = kAbsent;
  bool operator==(const Corner&) const = default;
};

struct FaceStyle {
  static constexpr std::uint32_t kFlat = 0;
  std::uint32_t material = kAbsent;  ///< Into Model::materials.
  std::uint32_t smoothing = 1;       ///< Faces without normals blend only with those of the same number.
};

struct Triangle {
  std::array<Corner, 3> corners{};
  FaceStyle style{};
};

/// The triangles that one polygon became.
struct Fan {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Geometry as mesh files hold it. Without triangles it is a point cloud.
struct Surface {
  std::vector<Vec3<double>> positions{};
  std::vector<Float3> colors{};  ///< None, or one for each position: sRGB, up to 1, 255 or 65535.
  bool colors_are_integers = false;
  std::vector<Float2> uvs{};  ///< From the bottom left.
  std::vector<Vec3<float>> normals{};
  std::vector<Triangle> triangles{};
  std::vector<Fan> fans{};

  /// Positions may come later. A polygon of fewer than three corners is dropped.
  void add_polygon(std::span<const Corner> corners, FaceStyle style);

  /// Gives each triangle its colour, if there are any and vertices have none. The last colour is for all that are left.
  void paint_triangles(std::span<const Float3> triangle_colors);
};

/// For a format that counts vertices from 0.
Error no_such_vertex(const Location& where, double index, std::size_t count);

/// Cuts anew the polygons that a fan does not cover, which are the concave ones.
void cut_concave_polygons(Surface& surface);

/// For each position, the index of the first that equals it.
std::vector<std::uint32_t> first_equal_positions(std::span<const Vec3<double>> positions);

/// Leaves every corner with a unit normal, smooth but for creases; or none, if all faces are flat.
void complete_normals(Surface& surface);

/// A radius at which spheres on these points just close up into a surface.
float point_radius(std::span<const Float3> points);

/// A node with one part for each material. Adds a neutral material to `model` for faces that have none.
Node to_node(Surface surface, Model& model);

}  // namespace sfumato
