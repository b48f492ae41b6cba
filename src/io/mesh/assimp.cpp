// FBX, COLLADA and 3MF. Assimp only parses them: triangles and normals are made as for any other mesh.
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/Importer.hpp>

#include "io/file.hpp"
#include "io/image/decode.hpp"
#include "io/mesh/companions.hpp"
#include "io/mesh/mtl.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/surface.hpp"
#include "math/srgb.hpp"

namespace sfumato {
namespace {

constexpr std::array kUsedMaps{aiTextureType_DIFFUSE,  aiTextureType_BASE_COLOR, aiTextureType_EMISSIVE,
                               aiTextureType_OPACITY,  aiTextureType_NORMALS,    aiTextureType_DIFFUSE_ROUGHNESS,
                               aiTextureType_METALNESS};

std::optional<std::string> texture_name(const aiMaterial& material, aiTextureType type) {
  aiString name;
  if (material.GetTexture(type, 0, &name) != AI_SUCCESS || name.length == 0) return std::nullopt;
  return name.C_Str();
}

/// `key` is the three parts of one of Assimp's AI_MATKEY macros.
template <class T, class... Key>
T property(const aiMaterial& material, T otherwise, Key... key) {
  material.Get(key..., otherwise);
  return otherwise;
}

class SceneReader {
 public:
  SceneReader(const aiScene& scene, const std::filesystem::path& file, const WarningHandler& warn)
      : scene_(scene), warn_(warn), format_(extension_of(file)), model_{.file = file} {}

  Model read() {
    read_bitmaps();
    for (const aiMesh* mesh : std::span{scene_.mMeshes, scene_.mNumMeshes}) {
      meshes_.push_back(to_node(to_surface(*mesh), model_));
      meshes_.back().name = mesh->mName.C_Str();
    }
    read_hierarchy();
    if (format_ == ".3mf") model_.up = UpAxis::kZ;
    if (format_ == ".fbx") read_fbx_axes();
    if (scene_.HasAnimations()) warn_({{model_.file}, "its animation is left out", "export it as glTF to keep that"});
    return std::move(model_);
  }

 private:
  void read_bitmaps() {
    for (const aiMaterial* material : std::span{scene_.mMaterials, scene_.mNumMaterials}) {
      for (const aiTextureType type : kUsedMaps) {
        if (const auto name = texture_name(*material, type)) bitmaps_[*name] = nullptr;
      }
    }
    for (auto& [name, bitmap] : bitmaps_) {
      const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str());
      if (embedded == nullptr || embedded->mHeight != 0) continue;  // these formats embed whole files, of mWidth bytes
      try {
        bitmap = std::make_shared<const Bitmap>(
            decode_bitmap({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth}, name));
      } catch (const Error& error) {
        const Diagnostic& fault = error.diagnostic();
        warn_({{model_.file}, fmt::format("in the embedded texture '{}', {}", name, fault.problem), fault.remedy});
      }
    }
    read_textures(bitmaps_, model_.file, warn_);
  }

  /// A map replaces its value, as in MTL.
  template <class T>
  void lay(const aiMaterial& from, aiTextureType type, Textured<T>& onto) const {
    const auto name = texture_name(from, type);
    if (!name || !bitmaps_.at(*name)) return;
    const aiUVTransform map = property(from, aiUVTransform{}, AI_MATKEY_UVTRANSFORM(type, 0));
    onto.texture = {.bitmap = bitmaps_.at(*name),
                    .uv_transform = scaled_from_bottom_left({map.mScaling.x, map.mScaling.y},
                                                            {map.mTranslation.x, map.mTranslation.y})};
    if (type == aiTextureType_OPACITY) onto.texture->channel = opacity_channel(*onto.texture->bitmap);
    if constexpr (std::is_same_v<T, Color>) {
      onto.factor = {1, 1, 1};
      onto.texture->srgb = true;
    } else {
      onto.factor = 1;
    }
  }

  /// FBX has no key for how metallic a material is, and Blender borrows the one for reflection.
  [[nodiscard]] bool is_blender_fbx() const {
    aiString maker;
    return format_ == ".fbx" && scene_.mMetaData != nullptr &&
           scene_.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, maker) &&
           std::string_view{maker.C_Str()}.starts_with("Blender");
  }

  [[nodiscard]] Material to_material(const aiMaterial& from) const {
    const auto linear = [&](float value) { return format_ == ".3mf" ? decode_srgb(saturate(value)) : saturate(value); };
    const aiColor3D diffuse = property(from, aiColor3D{0.8f}, AI_MATKEY_COLOR_DIFFUSE);
    const aiColor3D glow = property(from, aiColor3D{}, AI_MATKEY_COLOR_EMISSIVE);
    const float exponent = property(from, 0.f, AI_MATKEY_SHININESS);
    const float opacity = saturate(property(from, 1.f, AI_MATKEY_OPACITY));
    Material material{
        .name = property(from, aiString{}, AI_MATKEY_NAME).C_Str(),
        .color = {{linear(diffuse.r), linear(diffuse.g), linear(diffuse.b)}},
        .roughness = {saturate(
            property(from, exponent > 0 ? roughness_of_phong(exponent) : 0.5f, AI_MATKEY_ROUGHNESS_FACTOR))},
        .metallic = {saturate(property(from, 0.f, AI_MATKEY_METALLIC_FACTOR))},
        .emission = {{max(glow.r, 0.f), max(glow.g, 0.f), max(glow.b, 0.f)}},
        .opacity = {opacity > 0 ? opacity : 1}};  // COLLADA's exporters disagree on whether 0 or 1 is opaque
    if (is_blender_fbx()) material.metallic.factor = saturate(property(from, 0.f, AI_MATKEY_REFLECTIVITY));
    lay(from, aiTextureType_DIFFUSE, material.color);
    lay(from, aiTextureType_BASE_COLOR, material.color);
    lay(from, aiTextureType_EMISSIVE, material.emission);
    lay(from, aiTextureType_OPACITY, material.opacity);
    lay(from, aiTextureType_NORMALS, material.normal);
    lay(from, aiTextureType_DIFFUSE_ROUGHNESS, material.roughness);
    lay(from, aiTextureType_METALNESS, material.metallic);
    return material;
  }

  /// Absent for the one that Assimp makes up where the file has none.
  std::uint32_t material_index(unsigned source) {
    const aiMaterial& from = *scene_.mMaterials[source];
    const std::string name = property(from, aiString{}, AI_MATKEY_NAME).C_Str();
    if (name == AI_DEFAULT_MATERIAL_NAME) return kAbsent;
    const auto [entry, is_new] = material_indices_.try_emplace(source, model_.materials.size());
    if (is_new) model_.materials.push_back(to_material(from));
    return entry->second;
  }

  Surface to_surface(const aiMesh& mesh) {
    Surface surface;
    const FaceStyle style{.material = material_index(mesh.mMaterialIndex)};
    std::vector<Corner> corners;
    for (const aiFace& face : std::span{mesh.mFaces, mesh.mNumFaces}) {
      corners.clear();
      for (const unsigned i : std::span{face.mIndices, face.mNumIndices}) {
        corners.push_back({i, mesh.HasTextureCoords(0) ? i : kAbsent, mesh.HasNormals() ? i : kAbsent});
      }
      surface.add_polygon(corners, style);
    }
    if (mesh.HasFaces() && surface.triangles.empty()) return {};  // lines, such as SketchUp's outlines

    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
      surface.positions.push_back({mesh.mVertices[i].x, mesh.mVertices[i].y, mesh.mVertices[i].z});
      if (const aiVector3D* normals = mesh.mNormals)
        surface.normals.push_back({normals[i].x, normals[i].y, normals[i].z});
      if (const aiVector3D* uvs = mesh.mTextureCoords[0]) surface.uvs.push_back({uvs[i].x, uvs[i].y});
      if (const aiColor4D* colors = mesh.mColors[0]) surface.colors.push_back({colors[i].r, colors[i].g, colors[i].b});
    }
    return surface;
  }

  void read_hierarchy() {
    std::vector<std::pair<const aiNode*, std::optional<int>>> queue{{scene_.mRootNode, std::nullopt}};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const auto [node, parent] = queue[next];
      const aiMatrix4x4& m = node->mTransformation;
      const auto index = static_cast<int>(model_.nodes.size());
      model_.nodes.push_back(
          {.name = node->mName.C_Str(),
           .parent = parent,
           .matrix = Matrix{{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}}});
      for (const unsigned mesh : std::span{node->mMeshes, node->mNumMeshes}) {
        model_.nodes.emplace_back(meshes_[mesh]).parent = index;
      }
      for (const aiNode* child : std::span{node->mChildren, node->mNumChildren}) queue.emplace_back(child, index);
    }
  }

  /// An FBX root has no transform of its own. Versions of Assimp differ in what they put there, so it is replaced.
  void read_fbx_axes() {
    float centimetres = 1;
    std::int32_t up = 1;
    if (scene_.mMetaData != nullptr) {
      scene_.mMetaData->Get("UnitScaleFactor", centimetres);
      scene_.mMetaData->Get("UpAxis", up);
    }
    model_.up = up == 0 ? UpAxis::kX : up == 2 ? UpAxis::kZ : UpAxis::kY;
    model_.nodes.front().matrix.reset();
    model_.nodes.front().transform.scale.fill(centimetres / 100.0);
  }

  const aiScene& scene_;
  const WarningHandler& warn_;
  std::string format_;
  Model model_;
  Bitmaps bitmaps_;
  std::map<unsigned, std::uint32_t> material_indices_;
  std::vector<Node> meshes_;
};

}  // namespace

Model read_with_assimp(const std::filesystem::path& file, const WarningHandler& warn) {
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(file.string(), aiProcess_ValidateDataStructure);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    throw Error{{{file},
                 fmt::format("cannot read this model: {}", importer.GetErrorString()),
                 "export it again, as glTF if you can"}};
  }
  return SceneReader{*scene, file, warn}.read();
}

}  // namespace sfumato
