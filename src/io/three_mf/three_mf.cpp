// 3MF: XML files in a ZIP archive. This reads the core specification, the colours and textures of the materials
// extension, and the objects in other files of the production extension, which is how Bambu Studio and its kin save.
#include <fmt/format.h>

#include <charconv>
#include <map>
#include <utility>

#include "color/srgb.hpp"
#include "geometry/polygon_mesh.hpp"
#include "io/decompression_guard.hpp"
#include "io/image/decode.hpp"
#include "io/model/formats.hpp"
#include "io/model/textures.hpp"
#include "io/model/xml.hpp"
#include "io/parse.hpp"
#include "io/three_mf/zip.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"

namespace sfumato {
namespace {

constexpr Float3 kWhite{1, 1, 1};

/// What the XML files of one archive share. Objects are numbered as they are first named, and the build is number 0.
struct Package {
  struct Object {
    std::string label{};  ///< For messages.
    bool is_defined = false;
    Node node{};
    std::vector<std::pair<std::size_t, Matrix>> members{};  ///< The number and the transform of each.
    double bytes = 0;  ///< The memory that each copy takes. measure() adds that of the members.
    int levels = 0;    ///< The depth of its tree of members; 0 until measure() has found it.
    bool is_being_measured = false;
  };

  /// The number of a file, which is then read in its turn.
  std::size_t file_number(std::string_view path) {
    const auto [entry, is_new] = file_numbers.try_emplace(Zip::key_of(path), files.size());
    if (is_new) files.emplace_back(path.substr(path.starts_with('/') ? 1 : 0));
    return entry->second;
  }

  std::size_t object_number(std::size_t file, std::int64_t id) {
    const auto [entry, is_new] = object_numbers.try_emplace({file, id}, objects.size());
    if (is_new) objects.push_back({.label = fmt::format("object {} of {:.80}", id, files[file])});
    return entry->second;
  }

  Zip zip;
  Model model;
  const WarningHandler& warn;
  std::vector<std::string> files{};
  std::map<std::string, std::size_t> file_numbers{};
  std::vector<Object> objects{Object{.is_defined = true}};
  std::map<std::pair<std::size_t, std::int64_t>, std::size_t> object_numbers{};
  Bitmaps bitmaps{};
  MemoryGuard memory{};
};

/// What a corner of a triangle can refer to.
struct Property {
  std::uint32_t material = kAbsent;
  std::optional<Float3> color{};
  std::optional<Float2> uv{};
};

/// Reads one XML file of the archive.
class FileReader {
 public:
  FileReader(Package& package, std::size_t number) : package_(package), number_(number) {}

  void read() {
    const auto open = [&](const XmlTag& tag) {
      tag_ = &tag;
      read_tag(tag.name);
    };
    const auto close = [&](std::string_view name) {
      if (name == "object" && object_ != 0) finish_object();
    };
    const std::string& name = package_.files[number_];
    read_xml(package_.zip.unpack(name), package_.model.file / name, {open, close});
  }

 private:
  void read_tag(std::string_view name) {
    if (name == "vertex") return read_vertex();
    if (name == "triangle") return read_triangle();
    if (name == "object") return start_object();
    if (name == "component" && object_ != 0) return add_member(object_);
    if (name == "item" && number_ == 0) return add_member(0);
    if (name == "texture2d") textures_[whole("id")] = bitmap_at(attribute("path"));
    if (name == "basematerials" || name == "colorgroup" || name == "texture2dgroup") group_ = &groups_[whole("id")];
    if (name == "texture2dgroup") start_texture_group();
    if (group_ == nullptr) return;
    if (name == "base") group_->push_back({.material = add_base_material()});
    if (name == "color") group_->push_back({.color = color_in("color")});
    if (name == "tex2coord") group_->push_back({textured_, {}, Float2{float(real("u")), float(real("v"))}});
  }

  [[nodiscard]] std::string_view attribute(std::string_view key) const { return (*tag_)[key]; }
  [[nodiscard]] std::int64_t whole(std::string_view key) const { return tag_->to<std::int64_t>(attribute(key)); }
  [[nodiscard]] double real(std::string_view key) const { return tag_->to<double>(attribute(key)); }

  /// "#rrggbb" in sRGB. Any alpha after it is passed over.
  [[nodiscard]] Float3 color_in(std::string_view key) const {
    const std::string_view text = attribute(key);
    std::uint32_t bits = 0xcccccc;
    if (text.size() >= 7) std::from_chars(text.data() + 1, text.data() + 7, bits, 16);
    return unpack_rgb(bits);
  }

  std::uint32_t add_material(Material material) {
    package_.memory.note(2 * sizeof material, {package_.model.file});
    package_.model.materials.push_back(std::move(material));
    return package_.model.materials.size() - 1;
  }

  std::uint32_t add_base_material() {
    const auto [red, green, blue] = color_in("displaycolor");
    return add_material(
        {.name = std::string{attribute("name")}, .color = {{decode_srgb(red), decode_srgb(green), decode_srgb(blue)}}});
  }

  std::shared_ptr<const Bitmap> bitmap_at(std::string_view path) {
    const std::string name{path.substr(path.starts_with('/') ? 1 : 0)};
    const auto [entry, is_new] = package_.bitmaps.try_emplace(Zip::key_of(name));
    if (!is_new) return entry->second;
    const auto decode = [&] { return decode_bitmap(package_.zip.unpack(name), package_.model.file / name); };
    const auto leave_out = [&](const Error& error) { package_.warn(texture_left_out(error)); };
    return entry->second = decode_texture(decode, leave_out, package_.memory, package_.model.file);
  }

  void start_texture_group() {
    Material material{.name = fmt::format("texture {}", whole("texid"))};
    if (const auto& bitmap = textures_[whole("texid")])
      material.color = {kWhite, Texture{.bitmap = bitmap, .srgb = true}};
    textured_ = add_material(std::move(material));
  }

  /// The property that an attribute picks from a group; null for a kind of group that is not read.
  [[nodiscard]] const Property* property(std::int64_t group_id, std::string_view key) const {
    const auto group = groups_.find(group_id);
    if (group == groups_.end() || attribute(key).empty()) return nullptr;
    const std::int64_t index = whole(key);
    if (index >= 0 && index < std::ssize(group->second)) return &group->second[index];
    throw Error{{tag_->where(), fmt::format("there is no property {}: its group has {}", index, group->second.size()),
                 kCopyAgain}};
  }

  void start_object() {
    object_ = package_.object_number(number_, whole("id"));
    polygons_ = {};
    vertex_count_ = 0;
    name_ = attribute("name").substr(0, 200);
    object_group_ = attribute("pid").empty() ? -1 : whole("pid");
    const Property* given = property(object_group_, "pindex");
    object_property_ = given != nullptr ? *given : Property{};
  }

  void finish_object() {
    if (!polygons_.colors.empty()) polygons_.colors.resize(polygons_.positions.size(), kWhite);
    Package::Object& object = package_.objects[object_];
    object.is_defined = true;
    object.node = polygons_.positions.empty() ? Node{} : to_node(std::exchange(polygons_, {}), package_.model);
    object.node.name = name_;
    object.bytes = double(2 * sizeof(Node) + name_.size() + object.node.parts.size() * sizeof(Part));
    object_ = 0;
  }

  void read_vertex() {
    polygons_.positions.push_back({real("x"), real("y"), real("z")});
    ++vertex_count_;
  }

  /// A corner with a colour gets a vertex of its own.
  FaceCorner corner(std::string_view key, const Property& property) {
    const std::int64_t vertex = whole(key);
    if (vertex < 0 || vertex >= vertex_count_) throw no_such_vertex(tag_->where(), double(vertex), vertex_count_);
    FaceCorner made{static_cast<std::uint32_t>(vertex)};
    if (property.uv) {
      made.uv = polygons_.uvs.size();
      polygons_.uvs.push_back(*property.uv);
    }
    if (property.color) {
      made.position = polygons_.positions.size();
      polygons_.colors.resize(polygons_.positions.size(), kWhite);
      polygons_.colors.push_back(*property.color);
      polygons_.positions.push_back(polygons_.positions[vertex]);
    }
    return made;
  }

  void read_triangle() {
    const std::int64_t group = attribute("pid").empty() ? object_group_ : whole("pid");
    const auto property_or = [&](std::string_view key, const Property& otherwise) {
      const Property* given = property(group, key);
      return given != nullptr ? *given : otherwise;
    };
    const Property first = property_or("p1", object_property_);
    const std::array corners{corner("v1", first), corner("v2", property_or("p2", first)),
                             corner("v3", property_or("p3", first))};
    polygons_.add_polygon(corners, {.material = first.material});
  }

  /// The twelve numbers of a transform go column by column.
  void add_member(std::size_t owner) {
    const std::size_t file = attribute("path").empty() ? number_ : package_.file_number(attribute("path"));
    const std::size_t member = package_.object_number(file, whole("objectid"));
    Matrix transform = kIdentity;
    if (std::string_view numbers = trimmed(attribute("transform")); !numbers.empty()) {
      for (std::size_t i = 0; i < 12; ++i) transform[i % 3][i / 3] = tag_->to<double>(take_word(numbers));
    }
    package_.objects[owner].members.emplace_back(member, transform);
  }

  Package& package_;
  std::size_t number_;
  const XmlTag* tag_ = nullptr;  ///< The tag that is being read.

  std::map<std::int64_t, std::shared_ptr<const Bitmap>> textures_;
  std::map<std::int64_t, std::vector<Property>> groups_;
  std::vector<Property>* group_ = nullptr;
  std::uint32_t textured_ = kAbsent;  ///< The material of the latest group of texture coordinates.

  std::size_t object_ = 0;  ///< The object that is being read, or 0. The members below belong to it.
  std::string name_;
  PolygonMesh polygons_;
  std::int64_t vertex_count_ = 0;
  std::int64_t object_group_ = -1;
  Property object_property_;
};

std::string root_file(const Zip& zip, const std::filesystem::path& file) {
  std::string root;
  const auto open = [&](const XmlTag& tag) {
    if (root.empty() && tag["Type"].ends_with("/3dmodel")) root = tag["Target"];
  };
  read_xml(zip.unpack("_rels/.rels"), file / "_rels/.rels", {open});
  if (root.empty()) throw Error{{{file}, "this ZIP archive is not a 3MF model", kCopyAgain}};
  return root;
}

/// Finds what an object takes once each member is a copy of its own, without making the copies. Throws if it contains
/// itself, or if objects are nested past the limit.
const Package::Object& measure(Package& package, std::size_t number, int levels_above) {
  Package::Object& object = package.objects[number];
  require_at_most(levels_above + std::max(object.levels, 1), limits::kNesting, "levels of nodes", {package.model.file});
  if (object.levels > 0) return object;
  if (std::exchange(object.is_being_measured, true)) {
    throw Error{
        {{package.model.file}, fmt::format("'{:.100}' contains itself", object.label), "export the model again"}};
  }
  int levels = 1;
  for (const auto& [member, transform] : object.members) {
    const Package::Object& part = measure(package, member, levels_above + 1);
    object.bytes = std::min(object.bytes + part.bytes, 1e21);  // so that a message can print it
    levels = std::max(levels, part.levels + 1);
  }
  object.levels = levels;
  return object;
}

/// Each use of an object is a node for its transform, with one below it for its mesh.
void add_members(Package& package, std::size_t owner, std::optional<int> parent) {
  std::vector<Node>& nodes = package.model.nodes;
  for (const auto& [member, transform] : package.objects[owner].members) {
    const Package::Object& object = package.objects[member];
    if (!object.is_defined) throw Error{{{package.model.file}, "there is no " + object.label, kCopyAgain}};
    const auto place = static_cast<int>(nodes.size());
    nodes.push_back({.name = object.node.name, .parent = parent, .matrix = transform});
    if (!object.node.parts.empty()) nodes.emplace_back(object.node).parent = place;
    add_members(package, member, place);
  }
}

}  // namespace

Model read_3mf(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn) {
  const std::filesystem::path& file = files.model();
  Package package{.zip = Zip{bytes, file}, .model = {.file = file, .up = UpAxis::kZ}, .warn = warn};
  package.file_number(root_file(package.zip, file));
  for (std::size_t number = 0; number < package.files.size(); ++number) FileReader{package, number}.read();

  require_safe_decompression(measure(package, 0, 0).bytes, double(bytes.size()), {file});
  add_members(package, 0, std::nullopt);
  return std::move(package.model);
}

}  // namespace sfumato
