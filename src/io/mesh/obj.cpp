// Wavefront OBJ: polygons, with colours after the coordinates as MeshLab and Blender write them.
#include <fmt/format.h>

#include <map>

#include "io/mesh/companions.hpp"
#include "io/mesh/mtl.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/surface.hpp"
#include "io/mesh/text.hpp"

namespace sfumato {
namespace {

class ObjReader {
 public:
  ObjReader(const Text& text, const WarningHandler& warn) : text_(text), warn_(warn) {}

  Model read() {
    for (std::string_view rest = text_.all(); !rest.empty();) read_statement(take_statement(rest));
    if (!surface_.colors.empty()) surface_.colors.resize(surface_.positions.size(), kUnpainted);

    Model model{.file = text_.file()};
    bind_materials(model);
    model.nodes.push_back(to_node(std::move(surface_), model));
    return model;
  }

 private:
  static constexpr Float3 kUnpainted{1, 1, 1};

  void read_statement(std::string_view rest) {
    const std::string_view keyword = take_argument(rest);
    if (keyword == "v") return read_position(rest);
    if (keyword == "f") return read_face(rest);
    if (keyword == "vn") return surface_.normals.push_back(cast<float>(take_vector(rest)));
    if (keyword == "vt") return read_uv(rest);
    if (keyword == "s") return read_smoothing(take_argument(rest));
    if (keyword == "mtllib") return read_libraries(as_name(rest));
    if (keyword == "usemtl")
      style_.material = material_ids_.try_emplace(as_name(rest), material_ids_.size()).first->second;
    if (keyword == "surf") {
      throw Error{{text_.locate(keyword), "free-form surfaces cannot be drawn", "export the model as polygons"}};
    }
  }

  double take_number(std::string_view& rest) const { return text_.number<double>(take_argument(rest)); }
  Vec3<double> take_vector(std::string_view& rest) const {
    return {take_number(rest), take_number(rest), take_number(rest)};
  }

  /// One more number is a weight, which polygons do not use; three more are a colour.
  void read_position(std::string_view rest) {
    surface_.positions.push_back(take_vector(rest));
    std::string_view ahead = rest;
    take_argument(ahead);
    if (take_argument(ahead).empty()) return;
    surface_.colors.resize(surface_.positions.size() - 1, kUnpainted);
    surface_.colors.push_back(to_array(cast<float>(take_vector(rest))));
  }

  void read_uv(std::string_view rest) {
    const double u = take_number(rest);
    const std::string_view v = take_argument(rest);
    surface_.uvs.push_back({float(u), v.empty() ? 0 : float(text_.number<double>(v))});
  }

  void read_smoothing(std::string_view group) {
    style_.smoothing = group == "off" ? FaceStyle::kFlat : to_number<std::uint32_t>(group).value_or(1);
  }

  void read_face(std::string_view rest) {
    corners_.clear();
    for (std::string_view word = take_argument(rest); !word.empty(); word = take_argument(rest)) {
      Corner& corner = corners_.emplace_back(index(take_field(word), surface_.positions.size(), "vertex"));
      corner.uv = optional_index(take_field(word), surface_.uvs.size(), "texture coordinate");
      corner.normal = optional_index(take_field(word), surface_.normals.size(), "normal");
    }
    surface_.add_polygon(corners_, style_);
  }

  static std::string_view take_field(std::string_view& word) {
    const std::string_view field{word.begin(), std::ranges::find(word, '/')};
    word.remove_prefix(min(field.size() + 1, word.size()));
    return field;
  }

  /// Indices count from 1, or back from the latest.
  [[nodiscard]] std::uint32_t index(std::string_view field, std::size_t count, std::string_view kind) const {
    const auto written = text_.number<std::int64_t>(field);
    const std::size_t found = written < 0 ? count + written : written - 1;
    if (found < count) return found;
    throw Error{{text_.locate(field), fmt::format("there is no {} {}: the file has {} so far", kind, written, count),
                 "indices count from 1; export the model again"}};
  }

  /// Some exporters write indices for what they left out, or 0.
  [[nodiscard]] std::uint32_t optional_index(std::string_view field, std::size_t count, std::string_view kind) const {
    return field.empty() || field == "0" || count == 0 ? kAbsent : index(field, count, kind);
  }

  /// One name with spaces in it, or several names.
  void read_libraries(std::string_view names) {
    while (!names.empty()) {
      const std::size_t end = lower_case(names).find(".mtl ");
      const std::string_view name = names.substr(0, end == std::string::npos ? end : end + 4);
      names = trimmed(names.substr(name.size()));
      if (const auto file = find_library(name)) {
        library_.read(*file);
      } else {
        warn_({text_.locate(name), fmt::format("cannot find the materials in '{}'", name), "put it beside this file"});
        lacks_library_ = true;
      }
    }
  }

  /// A pair of files is often renamed, without the name inside.
  [[nodiscard]] std::optional<std::filesystem::path> find_library(std::string_view name) const {
    const auto file = find_companion(text_.file(), name);
    return file ? file : find_companion(text_.file(), text_.file().stem().string() + ".mtl");
  }

  /// Faces are numbered by the names that they use, since a library may come after them.
  void bind_materials(Model& model) {
    std::vector<std::uint32_t> bound(material_ids_.size(), kAbsent);
    std::vector<std::string> names;
    for (const auto& [name, id] : material_ids_) {
      if (library_.defines(name)) {
        bound[id] = names.size();
        names.emplace_back(name);
      } else if (!lacks_library_ && !name.empty() && name != "(null)" && name != "None") {  // Blender's words for none
        warn_({text_.locate(name), fmt::format("no material is named '{}', so a neutral one is used", name),
               "define it in a file that 'mtllib' names"});
      }
    }
    model.materials = library_.materials(names, warn_);
    for (Triangle& triangle : surface_.triangles) {
      if (triangle.style.material != kAbsent) triangle.style.material = bound[triangle.style.material];
    }
  }

  const Text& text_;
  const WarningHandler& warn_;
  Surface surface_;
  FaceStyle style_;
  std::vector<Corner> corners_;
  std::map<std::string_view, std::uint32_t> material_ids_;
  MtlLibrary library_;
  bool lacks_library_ = false;
};

}  // namespace

Model read_obj(std::string_view bytes, const std::filesystem::path& file, const WarningHandler& warn) {
  const Text text{bytes, file};
  return ObjReader{text, warn}.read();
}

}  // namespace sfumato
