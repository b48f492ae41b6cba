#include "io/mesh/surface.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "math/bounds.hpp"
#include "math/srgb.hpp"

namespace sfumato {
namespace {

/// Also as a float. False for NaN.
bool is_finite(const Vec3<double>& point) { return abs(point.x) + abs(point.y) + abs(point.z) < 1e38; }

void require_finite_triangles(const Surface& surface, const std::filesystem::path& file) {
  if (std::ranges::all_of(surface.positions, is_finite)) return;
  for (const Triangle& triangle : surface.triangles) {
    for (const Corner& corner : triangle.corners) {
      if (const auto& point = surface.positions[corner.position]; !is_finite(point)) {
        throw Error{{{file},
                     fmt::format("a face has a corner at ({}, {}, {})", point.x, point.y, point.z),
                     "remove the vertices that are not finite, and export it again"}};
      }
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

/// Makes meshes, whose vertices are the different corners that their triangles have.
class MeshMaker {
 public:
  explicit MeshMaker(const Surface& surface)
      : surface_(surface), origin_(local_origin(surface)), newest_at_(surface.positions.size(), kAbsent) {}

  [[nodiscard]] Vec3<double> origin() const { return origin_; }

  Mesh triangles(std::span<const std::uint32_t> chosen) {
    Mesh mesh;
    mesh.indices.reserve(3 * chosen.size());
    for (const std::uint32_t triangle : chosen) {
      for (const Corner& corner : surface_.triangles[triangle].corners) mesh.indices.push_back(vertex_for(corner));
    }
    const bool has_uvs = std::ranges::any_of(vertices_, [](const Vertex& v) { return v.corner.uv != kAbsent; });
    for (const auto& [corner, older] : vertices_) {
      add_point(corner.position, mesh);
      if (corner.normal != kAbsent) mesh.normals.push_back(to_array(surface_.normals[corner.normal]));
      if (has_uvs) mesh.uvs[0].push_back(from_top_left(corner.uv));
      newest_at_[corner.position] = kAbsent;
    }
    vertices_.clear();
    return mesh;
  }

  /// Scanners write NaN where they saw nothing.
  [[nodiscard]] Mesh points() const {
    Mesh mesh{.topology = Topology::kPoints};
    for (std::uint32_t i = 0; i < surface_.positions.size(); ++i) {
      if (!is_finite(surface_.positions[i])) continue;
      mesh.indices.push_back(mesh.positions.size());
      add_point(i, mesh);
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
    std::uint32_t& newest = newest_at_[corner.position];
    for (std::uint32_t i = newest, tries = 0; i != kAbsent && tries < 16; i = vertices_[i].older, ++tries) {
      if (vertices_[i].corner == corner) return i;
    }
    vertices_.push_back({corner, newest});
    return newest = vertices_.size() - 1;
  }

  void add_point(std::uint32_t position, Mesh& mesh) const {
    mesh.positions.push_back(to_array(cast<float>(surface_.positions[position] - origin_)));
    if (surface_.colors.empty()) return;
    const auto [red, green, blue] = surface_.colors[position];
    mesh.colors.push_back({red, green, blue, 1});
  }

  [[nodiscard]] Float2 from_top_left(std::uint32_t uv) const {
    if (uv == kAbsent) return {};
    const auto [u, v] = surface_.uvs[uv];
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

void Surface::paint_triangles(std::span<const Float3> triangle_colors) {
  if (triangle_colors.empty() || !colors.empty()) return;
  const std::vector<Vec3<double>> shared = std::exchange(positions, {});
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (Corner& corner : triangles[i].corners) {
      positions.push_back(shared[corner.position]);
      colors.push_back(triangle_colors[min(i, triangle_colors.size() - 1)]);
      corner.position = positions.size() - 1;
    }
  }
}

Error no_such_vertex(const Location& where, double index, std::size_t count) {
  return Error{{where, fmt::format("a face uses vertex {}, and the file has {}", index, count),
                "indices count from 0; export the model again"}};
}

Node to_node(Surface surface, Model& model) {
  require_finite_triangles(surface, model.file);
  make_colors_linear(surface);
  cut_concave_polygons(surface);
  complete_normals(surface);

  std::map<std::uint32_t, std::vector<std::uint32_t>> by_material;
  for (std::uint32_t i = 0; i < surface.triangles.size(); ++i) {
    by_material[surface.triangles[i].style.material].push_back(i);
  }
  MeshMaker maker{surface};
  Node node{.name = model.file.stem().string(), .transform = {.translation = to_array(maker.origin())}};
  for (const auto& [material, triangles] : by_material) add_part(maker.triangles(triangles), material, node, model);
  if (by_material.empty()) add_part(maker.points(), kAbsent, node, model);
  return node;
}

}  // namespace sfumato
