// From a polygon mesh, whose corners index each attribute apart, to meshes whose vertices have all attributes.
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "color/srgb.hpp"
#include "geometry/polygon_mesh.hpp"
#include "math/bounds.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// Whether the point is finite even in single precision. False for NaN.
bool is_finite(const Vec3<double>& point) { return abs(point.x) + abs(point.y) + abs(point.z) < 1e38; }

void require_finite_triangles(const PolygonMesh& polygons, const std::filesystem::path& file) {
  if (std::ranges::all_of(polygons.positions, is_finite)) return;
  for (const std::uint32_t position : polygons.corner_positions) {
    if (const auto& point = polygons.positions[position]; !is_finite(point)) {
      throw Error{{{file},
                   fmt::format("a face has a corner at ({}, {}, {})", point.x, point.y, point.z),
                   "remove the vertices that are not finite, and export it again"}};
    }
  }
}

/// The origin for the vertices: zero, unless they are so far out, as in surveyed scans, that floats would lose detail.
Vec3<double> local_origin(const PolygonMesh& polygons) {
  Bounds<double> bounds;
  for (const Vec3<double>& point : polygons.positions) {
    if (is_finite(point)) bounds.add(point);
  }
  constexpr double kMostDiagonalsFromOrigin = 100;
  const bool far = !bounds.empty() && length(bounds.centre()) > kMostDiagonalsFromOrigin * length(bounds.size());
  return far ? bounds.centre() : Vec3<double>{};
}

/// Decodes sRGB vertex colours. No format says what stands for full brightness, so it is guessed from the values.
void make_colors_linear(PolygonMesh& polygons) {
  float greatest = 0;
  for (const Float3& color : polygons.colors) greatest = max(max_part(to_vec(color)), greatest);
  const float full = greatest > 255 ? 65535 : greatest > 2 || polygons.colors_are_integers ? 255 : 1;
  tbb::parallel_for(std::size_t{0}, polygons.colors.size(), [&](std::size_t i) {
    for (float& channel : polygons.colors[i]) channel = decode_srgb(saturate(channel / full));
  });
}

/// Consecutive triangles.
struct TriangleRange {
  std::size_t first, end;
};

std::map<std::uint32_t, std::vector<TriangleRange>> group_by_material(std::span<const FaceStyle> styles) {
  std::map<std::uint32_t, std::vector<TriangleRange>> groups;
  for (std::size_t first = 0, end = 0; first < styles.size(); first = end) {
    while (end < styles.size() && styles[end].material == styles[first].material) ++end;
    groups[styles[first].material].push_back({first, end});
  }
  return groups;
}

/// Makes meshes, whose vertices are the different corners that their triangles have.
class MeshMaker {
 public:
  explicit MeshMaker(const PolygonMesh& polygons)
      : polygons_(polygons), origin_(local_origin(polygons)), newest_at_(polygons.positions.size(), kAbsent) {}

  [[nodiscard]] Vec3<double> origin() const { return origin_; }

  Mesh triangles(std::span<const TriangleRange> chosen) {
    Mesh mesh;
    std::size_t corners = 0;
    for (const TriangleRange& range : chosen) corners += 3 * (range.end - range.first);
    mesh.indices.reserve(corners);
    vertices_.reserve(min(corners, polygons_.positions.size() * 9 / 8));
    for (const auto [first, end] : chosen) {
      for (std::size_t i = 3 * first; i < 3 * end; ++i) mesh.indices.push_back(vertex_for(polygons_.corner(i)));
    }

    make_room(vertices_.size(), mesh);
    if (!polygons_.corner_normals.empty()) mesh.normals.resize(vertices_.size());
    if (std::ranges::any_of(vertices_, [](const Vertex& v) { return v.corner.uv != kAbsent; })) {
      mesh.uvs[0].resize(vertices_.size());
    }
    for (std::size_t i = 0; i < vertices_.size(); ++i) {
      check_stop_in_loop();
      const FaceCorner& corner = vertices_[i].corner;
      set_point(i, corner.position, mesh);
      if (corner.normal != kAbsent) mesh.normals[i] = to_array(polygons_.normals[corner.normal]);
      if (corner.uv != kAbsent) mesh.uvs[0][i] = from_top_left(polygons_.uvs[corner.uv]);
      newest_at_[corner.position] = kAbsent;
    }
    vertices_.clear();
    return mesh;
  }

  /// Makes a point cloud of the finite positions. Scanners write NaN where they saw nothing.
  [[nodiscard]] Mesh points() const {
    Mesh mesh{.topology = Topology::kPoints};
    make_room(std::ranges::count_if(polygons_.positions, is_finite), mesh);
    mesh.indices.reserve(mesh.positions.size());
    for (std::uint32_t i = 0; i < polygons_.positions.size(); ++i) {
      if (!is_finite(polygons_.positions[i])) continue;
      set_point(mesh.indices.size(), i, mesh);
      mesh.indices.push_back(mesh.indices.size());
    }
    mesh.radius = point_radius(mesh.positions);
    return mesh;
  }

 private:
  struct Vertex {
    FaceCorner corner;
    std::uint32_t older;  ///< The vertex before this one at the same position.
  };

  /// Finds or adds a corner's vertex. The search is bounded: a duplicate is harmless, and a fan's hub may have
  /// thousands.
  std::uint32_t vertex_for(const FaceCorner& corner) {
    check_stop_in_loop();
    std::uint32_t& newest = newest_at_[corner.position];
    for (std::uint32_t i = newest, tries = 0; i != kAbsent && tries < 16; i = vertices_[i].older, ++tries) {
      if (vertices_[i].corner == corner) return i;
    }
    vertices_.push_back({corner, newest});
    return newest = vertices_.size() - 1;
  }

  void make_room(std::size_t vertices, Mesh& mesh) const {
    mesh.positions.resize(vertices);
    if (!polygons_.colors.empty()) mesh.colors.resize(vertices);
  }

  void set_point(std::size_t vertex, std::uint32_t position, Mesh& mesh) const {
    mesh.positions[vertex] = to_array(cast<float>(polygons_.positions[position] - origin_));
    if (polygons_.colors.empty()) return;
    const auto [red, green, blue] = polygons_.colors[position];
    mesh.colors[vertex] = {red, green, blue, 1};
  }

  static Float2 from_top_left(const Float2& uv) {
    const auto [u, v] = uv;
    return std::isfinite(u + v) ? Float2{u, 1 - v} : Float2{};
  }

  const PolygonMesh& polygons_;
  Vec3<double> origin_;
  std::vector<std::uint32_t> newest_at_;
  std::vector<Vertex> vertices_;
};

/// The material of faces that have none: a satin grey that shows form well, or white under vertex colours.
int neutral_material(bool under_colors, Model& model) {
  const Material neutral = under_colors
                               ? Material{.name = "vertex colours", .color = {{1, 1, 1}}, .roughness = {0.6f}}
                               : Material{.name = "neutral", .color = {{0.45f, 0.46f, 0.48f}}, .roughness = {0.4f}};
  const auto is_neutral = [&](const Material& other) {
    return other.name == neutral.name && other.color.factor == neutral.color.factor;
  };
  const auto index = std::ranges::find_if(model.materials, is_neutral) - model.materials.begin();
  if (index == std::ssize(model.materials)) model.materials.push_back(neutral);
  return static_cast<int>(index);
}

void add_part(Mesh mesh, std::uint32_t material, Node& node, Model& model) {
  if (mesh.indices.empty()) return;
  const int index = material == kAbsent ? neutral_material(!mesh.colors.empty(), model) : static_cast<int>(material);
  // Scans with both a texture and vertex colours hold the same colours in each, which must not be multiplied.
  if (model.materials[index].color.texture && !mesh.uvs[0].empty()) mesh.colors = {};
  node.parts.push_back({.mesh = std::make_shared<const Mesh>(std::move(mesh)), .material = index});
}

}  // namespace

Node to_node(PolygonMesh polygons, Model& model) {
  require_room_for_mesh(polygons.positions.size(), polygons.triangle_count(), model.file);
  require_finite_triangles(polygons, model.file);
  make_colors_linear(polygons);
  cut_concave_polygons(polygons, model.file);
  complete_normals(polygons);

  const auto by_material = group_by_material(polygons.styles);
  MeshMaker maker{polygons};
  Node node{.name = model.file.stem().string(), .transform = {.translation = to_array(maker.origin())}};
  for (const auto& [material, triangles] : by_material) add_part(maker.triangles(triangles), material, node, model);
  if (by_material.empty()) add_part(maker.points(), kAbsent, node, model);
  return node;
}

}  // namespace sfumato
