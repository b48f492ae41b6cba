// FBX and COLLADA. Assimp only parses them: triangles and normals are made as for any other mesh.
//
// It runs in the program apps/importer, since damaged files can make it overflow its stack, or its arrays.
#include <fmt/format.h>

#include <climits>
#include <cmath>
#include <new>
#include <utility>

#include "geometry/polygon_mesh.hpp"
#include "io/assimp/fbx_outline.hpp"
#include "io/assimp/imported.hpp"
#include "io/assimp/subprocess.hpp"
#include "io/decompression_guard.hpp"
#include "io/file.hpp"
#include "io/image/decode.hpp"
#include "io/model/formats.hpp"
#include "io/model/textures.hpp"
#include "io/model/xml.hpp"
#include "io/obj/mtl.hpp"
#include "io/text.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"
#include "util/resources.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr const char* kTryGltf = "export it again, as glTF if you can";

Imported deserialised(std::string_view bytes) {
  Imported imported;
  for_each_byte_run(imported, [&](std::span<char> run) {
    const std::string_view rest = bytes.substr(run.size());  // throws if they are too few
    bytes.copy(run.data(), run.size());
    bytes = rest;
  });
  return imported;
}

Imported run_importer(std::string_view bytes, const std::filesystem::path& file) {
  const std::string format = extension_of(file).substr(1);
  const auto stored = static_cast<double>(bytes.size());
  const double decompressed = stored + fbx_array_bytes(bytes, file);
  require_safe_decompression(decompressed, stored, {file});

  // Assimp holds several copies of what it has unpacked, and gets through tens of megabytes a second.
  const ResourceLimits most{.bytes = std::min(spare_memory(), 4 * decompression_limit(stored)),
                            .seconds = 20 + decompressed / 1e6};
  const auto result = run_sandboxed(find_program("sfumato-import", file), format, bytes, most);
  if (!result) {
    throw Error{{{file},
                 fmt::format("cannot read this model: it crashes Assimp, or takes it over {:.0f} MB or {:.0f} s",
                             most.bytes / 1e6, most.seconds),
                 kTryGltf}};
  }
  Imported imported = deserialised(*result);
  if (imported.fault.find("bad_alloc") != std::string::npos) throw std::bad_alloc{};
  if (imported.nodes.empty()) throw Error{{{file}, "cannot read this model: " + imported.fault, kTryGltf}};
  return imported;
}

class ImportConverter {
 public:
  ImportConverter(Imported scene, const ModelFiles& files, const WarningHandler& warn)
      : scene_(std::move(scene)), files_(files), warn_(warn), model_{.file = files.model()} {}

  Model read() {
    read_bitmaps();
    for (ImportedMesh& mesh : scene_.meshes) {
      check_stop();
      meshes_.push_back(to_node(to_polygon_mesh(mesh), model_));
      meshes_.back().name = std::exchange(mesh, {}).name;
    }
    separate_faces();
    read_hierarchy();
    if (extension_of(model_.file) == ".fbx") read_fbx_axes();
    if (scene_.is_animated) warn_({{model_.file}, "its animation is left out", "export it as glTF to keep that"});
    return std::move(model_);
  }

 private:
  void read_bitmaps() {
    for (const ImportedMaterial& material : scene_.materials) {
      for (const ImportedMap& map : material.maps) {
        if (!map.name.empty()) bitmaps_[map.name] = nullptr;
      }
    }
    MemoryGuard memory;
    const auto leave_out = [&](const Error& error) { warn_(texture_left_out(error)); };
    for (const ImportedPicture& picture : scene_.embedded) {
      const std::string label = fmt::format("{} ({})", model_.file.string(), picture.name);
      const auto decode = [&] { return decode_bitmap(picture.bytes, label); };
      bitmaps_[picture.name] = decode_texture(decode, leave_out, memory, model_.file);
    }
    read_textures(bitmaps_, files_, model_.file, warn_);
  }

  /// Applies a map, which replaces its value, as in MTL.
  template <class T>
  void apply_map(const ImportedMaterial& from, MapUse use, Textured<T>& onto) const {
    const ImportedMap& map = from.maps.at(use);
    if (map.name.empty() || !bitmaps_.at(map.name)) return;
    onto.texture = {.bitmap = bitmaps_.at(map.name), .uv_transform = scaled_from_bottom_left(map.scale, map.offset)};
    if (use == kOpacityMap) onto.texture->channel = opacity_channel(*onto.texture->bitmap);
    if constexpr (std::is_same_v<T, Color>) {
      onto.factor = {1, 1, 1};
      onto.texture->srgb = true;
    } else {
      onto.factor = 1;
    }
  }

  [[nodiscard]] Material to_material(const ImportedMaterial& from) const {
    const auto [red, green, blue] = from.diffuse;
    const float phong_roughness = from.phong_exponent > 0 ? roughness_of_phong(from.phong_exponent) : 0.5f;
    Material material{.name = from.name,
                      .color = {{saturate(red), saturate(green), saturate(blue)}},
                      .roughness = {saturate(std::isnan(from.roughness) ? phong_roughness : from.roughness)},
                      .metallic = {saturate(from.metallic)},
                      .emission = {to_array(max(to_vec(from.emission), splat(0.f)))},
                      // COLLADA's exporters disagree on whether 0 or 1 is opaque.
                      .opacity = {from.opacity > 0 ? saturate(from.opacity) : 1}};
    apply_map(from, kDiffuseMap, material.color);
    apply_map(from, kBaseMap, material.color);
    apply_map(from, kEmissionMap, material.emission);
    apply_map(from, kOpacityMap, material.opacity);
    apply_map(from, kNormalMap, material.normal);
    apply_map(from, kRoughnessMap, material.roughness);
    apply_map(from, kMetalMap, material.metallic);
    return material;
  }

  std::uint32_t material_index(std::uint32_t source) {
    if (source >= scene_.materials.size() || scene_.materials[source].is_made_up) return kAbsent;
    const auto [entry, is_new] = material_indices_.try_emplace(source, model_.materials.size());
    if (is_new) model_.materials.push_back(to_material(scene_.materials[source]));
    return entry->second;
  }

  PolygonMesh to_polygon_mesh(const ImportedMesh& mesh) {
    PolygonMesh polygons;
    const FaceStyle style{.material = material_index(mesh.material)};
    std::vector<FaceCorner> corners;
    std::size_t next = 0;
    for (const std::uint32_t size : mesh.face_sizes) {
      for (corners.clear(); corners.size() < size;) {
        const std::uint32_t i = mesh.indices.at(next++);
        if (i >= mesh.positions.size()) throw no_such_vertex({model_.file}, i, mesh.positions.size());
        corners.push_back({i, mesh.uvs.empty() ? kAbsent : i, mesh.normals.empty() ? kAbsent : i});
      }
      polygons.add_polygon(corners, style);
    }
    if (next > 0 && polygons.triangle_count() == 0) return {};  // lines, such as SketchUp's outlines

    for (const Float3& position : mesh.positions) polygons.positions.push_back(cast<double>(to_vec(position)));
    for (const Float3& normal : mesh.normals) polygons.normals.push_back(to_vec(normal));
    polygons.uvs = mesh.uvs;
    polygons.colors = mesh.colors;
    return polygons;
  }

  /// Separates coincident faces. Each mesh is compared with those of the first node that has it, unless it was given an
  /// origin of its own.
  void separate_faces() {
    std::vector<bool> is_done(meshes_.size());
    for (const ImportedNode& node : scene_.nodes) {
      std::vector<Part*> places;
      std::vector<Part> parts;
      for (const std::uint32_t mesh : node.meshes) {
        if (meshes_.at(mesh).transform.translation != Double3{} || is_done[mesh]) continue;
        is_done[mesh] = true;
        for (Part& part : meshes_[mesh].parts) parts.push_back(*places.emplace_back(&part));
      }
      separate_coincident_faces(parts);
      for (std::size_t i = 0; i < parts.size(); ++i) *places[i] = parts[i];
    }
  }

  void read_hierarchy() {
    double count = 0;
    for (const ImportedNode& node : scene_.nodes) count += 1 + double(node.meshes.size());
    require_at_most(count, limits::kInstances, "nodes", {model_.file});
    require_memory(count * sizeof(Node), "its nodes", {model_.file});

    std::vector<int> places;
    for (const ImportedNode& node : scene_.nodes) {
      const auto parent = places.empty() ? std::nullopt : std::optional{places.at(node.parent)};
      places.push_back(static_cast<int>(model_.nodes.size()));
      model_.nodes.push_back({.name = node.name, .parent = parent, .matrix = node.matrix});
      for (const std::uint32_t mesh : node.meshes) model_.nodes.emplace_back(meshes_[mesh]).parent = places.back();
    }
  }

  /// An FBX root has no transform of its own. Versions of Assimp differ in what they put there, so it is replaced.
  void read_fbx_axes() {
    const bool has_unit = std::isfinite(scene_.centimetres) && scene_.centimetres > 0;
    model_.up = scene_.up == 0 ? UpAxis::kX : scene_.up == 2 ? UpAxis::kZ : UpAxis::kY;
    model_.nodes.front().matrix.reset();
    model_.nodes.front().transform.scale.fill((has_unit ? scene_.centimetres : 1) / 100.0);
  }

  Imported scene_;
  const ModelFiles& files_;
  const WarningHandler& warn_;
  Model model_;
  Bitmaps bitmaps_;
  std::map<std::uint32_t, std::uint32_t> material_indices_;
  std::vector<Node> meshes_;
};

}  // namespace

Model read_with_assimp(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn) {
  return ImportConverter{run_importer(bytes, files.model()), files, warn}.read();
}

/// The keys are `FileName`, `Filename` and `RelativeFilename`. The value is in quotes in the text format, and follows
/// an S and its length in the binary one.
void find_fbx_sidecars(const ModelFiles& files, Sidecars& sidecars) {
  const std::filesystem::path& file = files.model();
  FileNames& names = sidecars[file];
  constexpr std::size_t kStringStart = 5;
  const std::string bytes = read_file(file);
  for (const char* key : {"FileName", "Filename"}) {
    after_each(bytes, key, [&](std::string_view& rest) {
      if (rest.starts_with(':')) {
        names.emplace(as_name(take_line(rest).substr(1)));
      } else if (rest.starts_with('S') && rest.size() > kStringStart) {
        const auto length = load<std::uint32_t>(&rest[1], std::endian::little);
        if (length > PATH_MAX) return;
        rest.remove_prefix(names.emplace(rest.substr(kStringStart, length)).first->size());
      }
    });
  }
}

/// An image has its file as the text of `init_from`, or in COLLADA 1.5, of a `ref` inside that.
void find_collada_sidecars(const ModelFiles& files, Sidecars& sidecars) {
  const std::filesystem::path& file = files.model();
  FileNames& names = sidecars[file];
  bool is_in_image = false;
  std::string text;
  const auto open = [&](const XmlTag& tag) {
    is_in_image = is_in_image || tag.name == "image";
    text.clear();
  };
  const auto close = [&](std::string_view tag) {
    if (is_in_image && (tag == "init_from" || tag == "ref")) names.emplace(trimmed(text));
    is_in_image = is_in_image && tag != "image";
    text.clear();
  };
  read_xml(read_file(file), file, {open, close, [&](std::string_view piece) { text += is_in_image ? piece : ""; }});
}

}  // namespace sfumato
