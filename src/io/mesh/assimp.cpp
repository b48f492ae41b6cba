// FBX and COLLADA. Assimp only parses them: triangles and normals are made as for any other mesh.
//
// It runs in a process of its own, since damaged files can make it overflow its stack, or its arrays.
#include <fmt/format.h>

#include <cmath>
#include <new>
#include <utility>

#include "io/expansion.hpp"
#include "io/file.hpp"
#include "io/image/decode.hpp"
#include "io/mesh/companions.hpp"
#include "io/mesh/fbx_outline.hpp"
#include "io/mesh/imported.hpp"
#include "io/mesh/isolated.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/surface.hpp"
#include "io/mesh/twins.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"
#include "util/resources.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr const char* kTryGltf = "export it again, as glTF if you can";

Imported import_safely(std::string_view bytes, const std::filesystem::path& file) {
  const std::string format = extension_of(file).substr(1);
  const auto stored = static_cast<double>(bytes.size());
  const double expanded = stored + fbx_array_bytes(bytes, file);
  require_expansion(expanded, stored, {file});

  // Assimp holds several copies of what it has unpacked, and gets through tens of megabytes a second.
  const Ration ration{.bytes = std::min(spare_memory(), 4 * most_expanded(stored)), .seconds = 20 + expanded / 1e6};
  const auto result = run_isolated([&] { return packed(import_with_assimp(bytes, format)); }, ration);
  if (!result) {
    throw Error{{{file},
                 fmt::format("cannot read this model: it crashes Assimp, or takes it over {:.0f} MB or {:.0f} s",
                             ration.bytes / 1e6, ration.seconds),
                 kTryGltf}};
  }
  Imported imported = unpacked(*result);
  if (imported.fault.find("bad_alloc") != std::string::npos) throw std::bad_alloc{};
  if (imported.nodes.empty()) throw Error{{{file}, "cannot read this model: " + imported.fault, kTryGltf}};
  return imported;
}

class SceneReader {
 public:
  SceneReader(Imported scene, const ModelFiles& files, const WarningHandler& warn)
      : scene_(std::move(scene)), files_(files), warn_(warn), model_{.file = files.model()} {}

  Model read() {
    read_bitmaps();
    for (ImportedMesh& mesh : scene_.meshes) {
      check_stop();
      meshes_.push_back(to_node(to_surface(mesh), model_));
      meshes_.back().name = std::exchange(mesh, {}).name;
    }
    part_twins();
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
    MemoryWatch memory;
    for (const auto& [name, bytes] : scene_.embedded) {
      std::shared_ptr<const Bitmap>& bitmap = bitmaps_[name];
      try {
        bitmap =
            std::make_shared<const Bitmap>(decode_bitmap(bytes, fmt::format("{} ({})", model_.file.string(), name)));
      } catch (const Error& error) {
        warn_(texture_left_out(error));
      }
      if (bitmap) memory.note(bitmap->texels.size(), {model_.file});
    }
    read_textures(bitmaps_, files_, model_.file, warn_);
  }

  /// A map replaces its value, as in MTL.
  template <class T>
  void lay(const ImportedMaterial& from, MapUse use, Textured<T>& onto) const {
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
    Material material{.name = from.name,
                      .color = {{saturate(red), saturate(green), saturate(blue)}},
                      .roughness = {saturate(from.roughness)},
                      .metallic = {saturate(from.metallic)},
                      .emission = {to_array(max(to_vec(from.glow), splat(0.f)))},
                      // COLLADA's exporters disagree on whether 0 or 1 is opaque.
                      .opacity = {from.opacity > 0 ? saturate(from.opacity) : 1}};
    lay(from, kDiffuseMap, material.color);
    lay(from, kBaseMap, material.color);
    lay(from, kGlowMap, material.emission);
    lay(from, kOpacityMap, material.opacity);
    lay(from, kNormalMap, material.normal);
    lay(from, kRoughnessMap, material.roughness);
    lay(from, kMetalMap, material.metallic);
    return material;
  }

  std::uint32_t material_index(std::uint32_t source) {
    if (source >= scene_.materials.size() || scene_.materials[source].is_made_up) return kAbsent;
    const auto [entry, is_new] = material_indices_.try_emplace(source, model_.materials.size());
    if (is_new) model_.materials.push_back(to_material(scene_.materials[source]));
    return entry->second;
  }

  Surface to_surface(const ImportedMesh& mesh) {
    Surface surface;
    const FaceStyle style{.material = material_index(mesh.material)};
    std::vector<Corner> corners;
    std::size_t next = 0;
    for (const std::uint32_t size : mesh.face_sizes) {
      for (corners.clear(); corners.size() < size;) {
        const std::uint32_t i = mesh.indices.at(next++);
        if (i >= mesh.positions.size()) throw no_such_vertex({model_.file}, i, mesh.positions.size());
        corners.push_back({i, mesh.uvs.empty() ? kAbsent : i, mesh.normals.empty() ? kAbsent : i});
      }
      surface.add_polygon(corners, style);
    }
    if (next > 0 && surface.triangle_count() == 0) return {};  // lines, such as SketchUp's outlines

    for (const Float3& position : mesh.positions) surface.positions.push_back(cast<double>(to_vec(position)));
    for (const Float3& normal : mesh.normals) surface.normals.push_back(to_vec(normal));
    surface.uvs = mesh.uvs;
    surface.colors = mesh.colors;
    return surface;
  }

  /// Each mesh is compared with those of the first node that has it, unless it was given an origin of its own.
  void part_twins() {
    std::vector<bool> is_done(meshes_.size());
    for (const ImportedNode& node : scene_.nodes) {
      std::vector<Part*> places;
      std::vector<Part> parts;
      for (const std::uint32_t mesh : node.meshes) {
        if (meshes_.at(mesh).transform.translation != Double3{} || is_done[mesh]) continue;
        is_done[mesh] = true;
        for (Part& part : meshes_[mesh].parts) parts.push_back(*places.emplace_back(&part));
      }
      part_twin_faces(parts);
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
  return SceneReader{import_safely(bytes, files.model()), files, warn}.read();
}

}  // namespace sfumato
