// From a surface, whose corners pick their attributes one by one, to meshes, whose vertices have them all.
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "color/srgb.hpp"
#include "io/mesh/surface.hpp"
#include "math/bounds.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// Also as a float. False for NaN.
bool is_finite(const Vec3<double>& point) { return abs(point.x) + abs(point.y) + abs(point.z) < 1e38; }

void require_finite_triangles(const Surface& surface, const std::filesystem::path& file) {
  if (std::ranges::all_of(surface.positions, is_finite)) return;
  for (const std::uint32_t position : surface.corner_positions) {
    if (const auto& point = surface.positions[position]; !is_finite(point)) {
      throw Error{{{file},
                   fmt::format("a face has a corner at ({}, {}, {})", point.x, point.y, point.z),
                   "remove the vertices that are not finite, and export it again"}};
    }
  }
}

/// Zero, unless the surface is so far out, as surveyed scans are, that floats would lose its detail.
Vec3<double> local_origin(const Surface& surface) {
  Bounds<double> bounds;
  for (const Vec3<double>& point : surface.positions) {
    if (is_finite(point)) bounds.add(point);
  }
  const bool far = !bounds.empty() && length(bounds.centre()) > 100 * length(bounds.size());
  return far ? bounds.centre() : Vec3<double>{};
}

/// No format says what stands for full brightness, so the values have to.
void make_colors_linear(Surface& surface) {
  float greatest = 0;
  for (const Float3& color : surface.colors) greatest = max(max_part(to_vec(color)), greatest);
  const float full = greatest > 255 ? 65535 : greatest > 2 || surface.colors_are_integers ? 255 : 1;
  tbb::parallel_for(std::size_t{0}, surface.colors.size(), [&](std::size_t i) {
    for (float& channel : surface.colors[i]) channel = decode_srgb(saturate(channel / full));
  });
}

/// Consecutive triangles.
struct Stretch {
  std::size_t first, end;
};

std::map<std::uint32_t, std::vector<Stretch>> group_by_material(std::span<const FaceStyle> styles) {
  std::map<std::uint32_t, std::vector<Stretch>> groups;
  for (std::size_t first = 0, end = 0; first < styles.size(); first = end) {
    while (end < styles.size() && styles[end].material == styles[first].material) ++end;
    groups[styles[first].material].push_back({first, end});
  }
  return groups;
}

/// Makes meshes, whose vertices are the different corners that their triangles have.
class MeshMaker {
 public:
  explicit MeshMaker(const Surface& surface)
      : surface_(surface), origin_(local_origin(surface)), newest_at_(surface.positions.size(), kAbsent) {}

  [[nodiscard]] Vec3<double> origin() const { return origin_; }

  Mesh triangles(std::span<const Stretch> chosen) {
    Mesh mesh;
    std::size_t corners = 0;
    for (const Stretch& stretch : chosen) corners += 3 * (stretch.end - stretch.first);
    mesh.indices.reserve(corners);
    vertices_.reserve(min(corners, surface_.positions.size() * 9 / 8));
    for (const auto [first, end] : chosen) {
      for (std::size_t i = 3 * first; i < 3 * end; ++i) mesh.indices.push_back(vertex_for(surface_.corner(i)));
    }

    make_room(vertices_.size(), mesh);
    if (!surface_.corner_normals.empty()) mesh.normals.resize(vertices_.size());
    if (std::ranges::any_of(vertices_, [](const Vertex& v) { return v.corner.uv != kAbsent; })) {
      mesh.uvs[0].resize(vertices_.size());
    }
    for (std::size_t i = 0; i < vertices_.size(); ++i) {
      check_stop_in_loop();
      const Corner& corner = vertices_[i].corner;
      set_point(i, corner.position, mesh);
      if (corner.normal != kAbsent) mesh.normals[i] = to_array(surface_.normals[corner.normal]);
      if (corner.uv != kAbsent) mesh.uvs[0][i] = from_top_left(surface_.uvs[corner.uv]);
      newest_at_[corner.position] = kAbsent;
    }
    vertices_.clear();
    return mesh;
  }

  /// Scanners write NaN where they saw nothing.
  [[nodiscard]] Mesh points() const {
    Mesh mesh{.topology = Topology::kPoints};
    make_room(std::ranges::count_if(surface_.positions, is_finite), mesh);
    mesh.indices.reserve(mesh.positions.size());
    for (std::uint32_t i = 0; i < surface_.positions.size(); ++i) {
      if (!is_finite(surface_.positions[i])) continue;
      set_point(mesh.indices.size(), i, mesh);
      mesh.indices.push_back(mesh.indices.size());
    }
    mesh.radius = point_radius(mesh.positions);
    return mesh;
  }

 private:
  struct Vertex {
    Corner corner;
    std::uint32_t older;  ///< The vertex before this one at the same position.
  };

  /// The search is cut short, since a vertex made twice does no harm and the hub of a fan may have thousands.
  std::uint32_t vertex_for(const Corner& corner) {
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
    if (!surface_.colors.empty()) mesh.colors.resize(vertices);
  }

  void set_point(std::size_t vertex, std::uint32_t position, Mesh& mesh) const {
    mesh.positions[vertex] = to_array(cast<float>(surface_.positions[position] - origin_));
    if (surface_.colors.empty()) return;
    const auto [red, green, blue] = surface_.colors[position];
    mesh.colors[vertex] = {red, green, blue, 1};
  }

  static Float2 from_top_left(const Float2& uv) {
    const auto [u, v] = uv;
    return std::isfinite(u + v) ? Float2{u, 1 - v} : Float2{};
  }

  const Surface& surface_;
  Vec3<double> origin_;
  std::vector<std::uint32_t> newest_at_;
  std::vector<Vertex> vertices_;
};

/// A satin grey that shows form well, or white where vertices bring the colour.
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
  // Scans that have both hold the same colours in each, which must not be multiplied.
  if (model.materials[index].color.texture && !mesh.uvs[0].empty()) mesh.colors = {};
  node.parts.push_back({.mesh = std::make_shared<const Mesh>(std::move(mesh)), .material = index});
}

}  // namespace

Node to_node(Surface surface, Model& model) {
  require_room_for_mesh(surface.positions.size(), surface.triangle_count(), model.file);
  require_finite_triangles(surface, model.file);
  make_colors_linear(surface);
  cut_concave_polygons(surface, model.file);
  complete_normals(surface);

  const auto by_material = group_by_material(surface.styles);
  MeshMaker maker{surface};
  Node node{.name = model.file.stem().string(), .transform = {.translation = to_array(maker.origin())}};
  for (const auto& [material, triangles] : by_material) add_part(maker.triangles(triangles), material, node, model);
  if (by_material.empty()) add_part(maker.points(), kAbsent, node, model);
  return node;
}

}  // namespace sfumato
