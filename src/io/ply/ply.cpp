// What the rows of a PLY file mean, under the names that different programs give them.
#include "geometry/polygon_mesh.hpp"
#include "io/model/formats.hpp"
#include "io/model/textures.hpp"
#include "io/ply/ply_file.hpp"

namespace sfumato {
namespace {

/// Three properties that make a vector.
struct Columns {
  std::optional<std::size_t> x, y, z;

  explicit operator bool() const { return x && y && z; }
  [[nodiscard]] Vec3<double> in(const PlyRow& row) const { return {row[*x], row[*y], row[*z]}; }
};

/// A Gaussian splat's colour, from the constant term of its spherical harmonics (Kerbl et al. 2023).
Vec3<double> color_of_splat(const Vec3<double>& term) { return min(splat(0.5) + term * 0.2820948, splat(1.0)); }

class PlyReader {
 public:
  PlyReader(std::string_view bytes, const std::filesystem::path& file) : ply_(bytes, file), model_{.file = file} {}

  Model read(const ModelFiles& files, const WarningHandler& warn) {
    const auto vertices = std::ranges::find(ply_.elements(), "vertex", &PlyElement::name);
    if (vertices == ply_.elements().end()) return model_;
    describe_vertices(*vertices);
    make_room();
    read_materials(files, warn);
    for (const PlyElement& element : ply_.elements()) {
      if (&element == &*vertices) {
        read_vertices(element, warn);
      } else if (element.name == "face" || element.name == "tristrips") {
        read_faces(element);
      } else {
        for (std::uint32_t i = 0; i < element.count; ++i) ply_.read_row(element);
      }
    }
    if (const std::size_t bytes = ply_.bytes_left(); bytes > 0) warn(left_over(model_.file, bytes));
    polygons_.paint_triangles(triangle_colors_);
    model_.nodes.push_back(to_node(std::move(polygons_), model_));
    return std::move(model_);
  }

 private:
  /// Looks at the vertex element first, since faces depend on it and may come before it in the file.
  void describe_vertices(const PlyElement& element) {
    vertex_count_ = element.count;
    normal_ = {element.find({"nx", "normal_x"}), element.find({"ny", "normal_y"}), element.find({"nz", "normal_z"})};
    u_ = element.find({"s", "u", "texture_u", "texture_s"});
    v_ = element.find({"t", "v", "texture_v", "texture_t"});
  }

  void make_room() {
    const auto faces = std::ranges::find(ply_.elements(), "face", &PlyElement::name);
    const std::size_t triangles = faces == ply_.elements().end() ? 0 : faces->count;
    require_room_for_mesh(vertex_count_, triangles, model_.file);
    polygons_.reserve(vertex_count_, triangles);
    if (normal_) polygons_.normals.reserve(vertex_count_);
    if (u_ && v_) polygons_.uvs.resize(vertex_count_);
  }

  Columns color_columns(const PlyElement& element) {
    const Columns color{element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
                        element.find({"blue", "b", "diffuse_blue"})};
    if (color) polygons_.colors_are_integers = element.properties[*color.x].type < PlyType::kFloat;
    return color;
  }

  void read_materials(const ModelFiles& files, const WarningHandler& warn) {
    Bitmaps bitmaps;
    for (const std::string& name : ply_.textures()) bitmaps[name] = nullptr;
    read_textures(bitmaps, files, model_.file, warn);
    for (const std::string& name : ply_.textures()) {
      Material& material = model_.materials.emplace_back(Material{.name = name, .roughness = {0.6f}});
      if (bitmaps[name]) material.color = {{1, 1, 1}, Texture{.bitmap = bitmaps[name], .srgb = true}};
    }
  }

  void read_vertices(const PlyElement& element, const WarningHandler& warn) {
    const Columns position{element.find({"x"}), element.find({"y"}), element.find({"z"})};
    if (!position) throw Error{{{model_.file}, "its vertices lack x, y or z", "export it again, uncompressed"}};
    const Columns color = color_columns(element);
    const Columns splat_color{element.find({"f_dc_0"}), element.find({"f_dc_1"}), element.find({"f_dc_2"})};
    if (splat_color) warn({{model_.file}, "its Gaussian splats are drawn as solid points", "export a mesh instead"});
    if (color || splat_color) polygons_.colors.reserve(element.count);
    for (std::uint32_t i = 0; i < element.count; ++i) {
      const PlyRow& row = ply_.read_row(element);
      polygons_.positions.push_back(position.in(row));
      if (normal_) polygons_.normals.push_back(cast<float>(normal_.in(row)));
      if (color || splat_color) {
        polygons_.colors.push_back(to_array(cast<float>(color ? color.in(row) : color_of_splat(splat_color.in(row)))));
      }
      if (u_ && v_) polygons_.uvs[i] = {float(row[*u_]), float(row[*v_])};
    }
  }

  void read_faces(const PlyElement& element) {
    const auto indices = element.find({"vertex_indices", "vertex_index", "vertex_ids", "vertex_list", "indices"});
    if (!indices) throw Error{{{model_.file}, "its faces have no 'vertex_indices'", "give their list that name"}};
    const auto uvs = element.find({"texcoord"});
    const auto texture = element.find({"texnumber"});
    const Columns color = color_columns(element);
    const bool strips = element.name == "tristrips";
    for (std::uint32_t i = 0; i < element.count; ++i) {
      const PlyRow& row = ply_.read_row(element);
      const double material = texture ? row[*texture] : 0;
      FaceStyle style;
      if (material >= 0 && material < double(model_.materials.size())) style.material = std::uint32_t(material);
      if (strips) {
        add_strips(row.list(*indices), style);
      } else {
        add_face(row.list(*indices), uvs ? row.list(*uvs) : std::span<const double>{}, style);
      }
      if (color) triangle_colors_.resize(polygons_.triangle_count(), to_array(cast<float>(color.in(row))));
    }
  }

  [[nodiscard]] FaceCorner corner_of(double vertex) const {
    const bool exists = vertex >= 0 && vertex < vertex_count_;
    if (!exists) throw no_such_vertex(ply_.place(), vertex, vertex_count_);
    const auto index = static_cast<std::uint32_t>(vertex);
    return {index, u_ && v_ ? index : kAbsent, normal_ ? index : kAbsent};
  }

  void add_face(std::span<const double> vertices, std::span<const double> uvs, FaceStyle style) {
    corners_.clear();
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      corners_.push_back(corner_of(vertices[i]));
      if (uvs.size() != 2 * vertices.size()) continue;
      corners_.back().uv = polygons_.uvs.size();
      polygons_.uvs.push_back({float(uvs[2 * i]), float(uvs[2 * i + 1])});
    }
    polygons_.add_polygon(corners_, style);
  }

  /// Reads triangle strips. -1 starts a new strip, and every other triangle of one is wound backward.
  void add_strips(std::span<const double> vertices, FaceStyle style) {
    for (std::size_t i = 0, length = 0; i < vertices.size(); ++i) {
      length = vertices[i] == -1 ? 0 : length + 1;
      if (length >= 3)
        add_face(std::array{vertices[i - 1 - length % 2], vertices[i - 2 + length % 2], vertices[i]}, {}, style);
    }
  }

  PlyFile ply_;
  Model model_;
  PolygonMesh polygons_;
  std::uint32_t vertex_count_ = 0;
  Columns normal_;
  std::optional<std::size_t> u_, v_;
  std::vector<FaceCorner> corners_;
  std::vector<Float3> triangle_colors_;
};

}  // namespace

Model read_ply(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn) {
  return PlyReader{bytes, files.model()}.read(files, warn);
}

}  // namespace sfumato
