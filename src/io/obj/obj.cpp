// Wavefront OBJ: polygons, with colours after the coordinates as MeshLab and Blender write them, or in ZBrush's notes.
#include <fmt/format.h>

#include <charconv>

#include "geometry/polygon_mesh.hpp"
#include "io/model/formats.hpp"
#include "io/obj/obj_materials.hpp"
#include "io/parse.hpp"
#include "io/text.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"

namespace sfumato {
namespace {

/// One of the lists that faces index: positions, UVs or normals.
struct IndexedList {
  std::string_view keyword;
  std::string_view name;
  std::optional<std::size_t> total{};  ///< Its length in the whole file; counted only if a face looks ahead.
};

class ObjReader {
 public:
  ObjReader(const Text& text, const ModelFiles& files, const WarningHandler& warn)
      : text_(text), warn_(warn), materials_(text, files, warn) {}

  Model read() {
    refuse_gaps();
    for (std::string_view rest = text_.all(); !rest.empty();) read_statement(take_statement(rest));
    if (!polygons_.colors.empty()) polygons_.colors.resize(polygons_.positions.size(), kUnpainted);
    warn_if_cut_off();

    Model model{.file = text_.file(), .materials = materials_.bind(polygons_)};
    model.nodes.push_back(to_node(std::move(polygons_), model));
    separate_coincident_faces(model.nodes.back().parts);
    return model;
  }

 private:
  static constexpr Float3 kUnpainted{1, 1, 1};

  /// Refuses a file with runs of zeros, which an unfinished download has in place of its missing pieces.
  void refuse_gaps() const {
    const std::size_t gap = text_.all().find(std::string(512, '\0'));
    if (gap == std::string_view::npos) return;
    throw Error{{text_.locate(text_.all().substr(gap, 1)), "a piece of the file is blank", kCopyAgain}};
  }

  /// Looks for signs that the file is cut off. OBJ has no count and no end mark that would prove it.
  void warn_if_cut_off() const {
    const bool lacks_faces = triangles_ == 0 && !polygons_.uvs.empty();
    const bool ends_in_a_face = stunted_face_end_ == text_.all().data() + text_.all().size();
    if (!lacks_faces && !ends_in_a_face) return;
    warn_({{text_.file()},
           fmt::format("the file may be cut off, since it {}", lacks_faces ? "has UVs and no faces" : "ends in a face"),
           kCopyAgain});
  }

  void read_statement(std::string_view rest) {
    if (rest.starts_with("#MRGB ")) return read_polypaint(rest.substr(6));
    const std::string_view keyword = take_argument(rest);
    if (keyword == "v") return read_position(rest);
    if (keyword == "f") return read_face(rest);
    if (keyword == "vn") return polygons_.normals.push_back(cast<float>(take_vector(rest)));
    if (keyword == "vt") return read_uv(rest);
    if (keyword == "s") return read_smoothing(take_argument(rest));
    if (keyword == "mtllib") return materials_.read_libraries(as_name(rest));
    if (keyword == "usemtl") style_.material = materials_.number_of(as_name(rest));
    if (keyword == "surf") {
      throw Error{{text_.locate(keyword), "free-form surfaces cannot be drawn", "export the model as polygons"}};
    }
  }

  double take_number(std::string_view& rest) const { return text_.number<double>(take_argument(rest)); }
  Vec3<double> take_vector(std::string_view& rest) const {
    return {take_number(rest), take_number(rest), take_number(rest)};
  }

  /// Each time that a list has doubled, asks for the memory to double it again.
  void check_growth(std::size_t count, std::size_t& next_check, double bytes_each, std::string_view items) const {
    if (count < next_check) return;
    next_check = std::min<std::size_t>(2 * count, limits::kPrimitives + 1);
    require_at_most(double(count), limits::kPrimitives, items, {text_.file()});
    require_memory(bytes_each * double(count), fmt::format("over {} {}", count, items), {text_.file()});
  }

  /// Reads a vertex. After x, y and z, one more number is a weight, which polygons do not use; three are a colour.
  void read_position(std::string_view rest) {
    check_growth(polygons_.positions.size() + 1, next_vertex_check_, sizeof(Vec3<double>), "vertices");
    polygons_.positions.push_back(take_vector(rest));
    std::string_view ahead = rest;
    take_argument(ahead);
    if (take_argument(ahead).empty()) return;
    polygons_.colors.resize(polygons_.positions.size() - 1, kUnpainted);
    polygons_.colors.push_back(to_array(cast<float>(take_vector(rest))));
  }

  /// Reads ZBrush's vertex colours: eight hexadecimal digits each, for a mask, red, green and blue.
  void read_polypaint(std::string_view digits) {
    for (digits = trimmed(digits); digits.size() >= 8; digits.remove_prefix(8)) {
      std::uint32_t bits = 0;
      const std::string_view word = digits.substr(0, 8);
      if (std::from_chars(word.data(), word.data() + word.size(), bits, 16).ptr != word.data() + word.size()) return;
      polygons_.colors.push_back(unpack_rgb(bits));
    }
  }

  void read_uv(std::string_view rest) {
    const double u = take_number(rest);
    const std::string_view v = take_argument(rest);
    polygons_.uvs.push_back({float(u), v.empty() ? 0 : float(text_.number<double>(v))});
  }

  void read_smoothing(std::string_view group) {
    style_.smoothing = group == "off" ? FaceStyle::kFlat : to_number<std::uint32_t>(group).value_or(1);
  }

  void read_face(std::string_view rest) {
    corners_.clear();
    for (std::string_view word = take_argument(rest); !word.empty(); word = take_argument(rest)) {
      FaceCorner& corner = corners_.emplace_back(index(take_field(word), polygons_.positions.size(), positions_));
      corner.uv = optional_index(take_field(word), polygons_.uvs.size(), uvs_);
      corner.normal = optional_index(take_field(word), polygons_.normals.size(), normals_);
    }
    if (corners_.size() < 3) {
      stunted_face_end_ = rest.data();
      return;
    }
    triangles_ += corners_.size() - 2;
    check_growth(triangles_, next_triangle_check_, sizeof(FaceStyle) + 3 * sizeof(FaceCorner), "triangles");
    polygons_.add_polygon(corners_, style_);
  }

  static std::string_view take_field(std::string_view& word) {
    const std::string_view field{word.begin(), std::ranges::find(word, '/')};
    word.remove_prefix(min(field.size() + 1, word.size()));
    return field;
  }

  std::size_t total_of(IndexedList& kind) const {
    if (kind.total) return *kind.total;
    std::size_t total = 0;
    for (std::string_view rest = text_.all(); !rest.empty();) {
      std::string_view statement = take_statement(rest);
      if (take_argument(statement) == kind.keyword) ++total;
    }
    return kind.total.emplace(total);
  }

  /// Indices count from 1, or back from the latest. A face may come before its vertices.
  std::uint32_t index(std::string_view field, std::size_t so_far, IndexedList& kind) const {
    const auto written = text_.number<std::int64_t>(field);
    const std::size_t found = written < 0 ? so_far + written : written - 1;
    if (found < so_far || (written > 0 && found < total_of(kind))) return found;
    throw Error{{text_.locate(field),
                 fmt::format("there is no {} {}: the file has {}", kind.name, written,
                             written < 0 ? fmt::format("{} so far", so_far) : fmt::to_string(total_of(kind))),
                 "indices count from 1; export the model again"}};
  }

  /// An index of a UV or a normal. Some exporters write 0, or indices into lists that they left out.
  std::uint32_t optional_index(std::string_view field, std::size_t so_far, IndexedList& kind) const {
    const bool is_absent = field.empty() || field == "0" || (so_far == 0 && total_of(kind) == 0);
    return is_absent ? kAbsent : index(field, so_far, kind);
  }

  const Text& text_;
  const WarningHandler& warn_;
  ObjMaterials materials_;
  PolygonMesh polygons_;
  FaceStyle style_;
  std::vector<FaceCorner> corners_;
  IndexedList positions_{"v", "vertex"};
  IndexedList uvs_{"vt", "texture coordinate"};
  IndexedList normals_{"vn", "normal"};
  std::size_t triangles_ = 0;
  std::size_t next_vertex_check_ = 1 << 20;
  std::size_t next_triangle_check_ = 1 << 20;
  const char* stunted_face_end_ = nullptr;  ///< The end of the latest face with too few corners.
};

}  // namespace

Model read_obj(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn) {
  const Text text{without_padding(bytes), files.model()};
  return ObjReader{text, files, warn}.read();
}

}  // namespace sfumato
