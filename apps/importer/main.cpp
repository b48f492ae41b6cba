// sfumato-import FORMAT BYTES SECONDS: parses one FBX or COLLADA file with Assimp. The library starts it, so that it
// need not load Assimp itself, and outlives its crashes.
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cmath>
#include <cstdio>
#include <set>
#include <span>

#include "io/assimp/imported.hpp"
#include "sandbox.hpp"

namespace sfumato {
namespace {

/// In the order of MapUse.
constexpr std::array kMapTypes{aiTextureType_DIFFUSE,  aiTextureType_BASE_COLOR, aiTextureType_EMISSIVE,
                               aiTextureType_OPACITY,  aiTextureType_NORMALS,    aiTextureType_DIFFUSE_ROUGHNESS,
                               aiTextureType_METALNESS};

float finite_or(float value, float otherwise) { return std::isfinite(value) ? value : otherwise; }

// `key` is the three parts of one of Assimp's AI_MATKEY macros.

template <class T>
T property(const aiMaterial& material, T otherwise, auto... key) {
  material.Get(key..., otherwise);
  return otherwise;
}

float number(const aiMaterial& material, float otherwise, auto... key) {
  return finite_or(property(material, otherwise, key...), otherwise);
}

Color color(const aiMaterial& material, float otherwise, auto... key) {
  const aiColor3D value = property(material, aiColor3D{otherwise}, key...);
  return {finite_or(value.r, otherwise), finite_or(value.g, otherwise), finite_or(value.b, otherwise)};
}

ImportedMap map_of(const aiMaterial& material, aiTextureType type) {
  aiString name;
  if (material.GetTexture(type, 0, &name) != AI_SUCCESS) return {};
  const aiUVTransform map = property(material, aiUVTransform{}, AI_MATKEY_UVTRANSFORM(type, 0));
  return {name.C_Str(),
          {finite_or(map.mScaling.x, 1), finite_or(map.mScaling.y, 1)},
          {finite_or(map.mTranslation.x, 0), finite_or(map.mTranslation.y, 0)}};
}

/// FBX has no key for how metallic a material is, and Blender borrows the one for reflection.
ImportedMaterial material_of(const aiMaterial& from, bool is_blender_fbx) {
  ImportedMaterial material{
      .name = property(from, aiString{}, AI_MATKEY_NAME).C_Str(),
      .diffuse = color(from, 0.8f, AI_MATKEY_COLOR_DIFFUSE),
      .emission = color(from, 0, AI_MATKEY_COLOR_EMISSIVE),
      .roughness = number(from, NAN, AI_MATKEY_ROUGHNESS_FACTOR),
      .phong_exponent = number(from, 0, AI_MATKEY_SHININESS),
      .metallic = is_blender_fbx ? number(from, 0, AI_MATKEY_REFLECTIVITY) : number(from, 0, AI_MATKEY_METALLIC_FACTOR),
      .opacity = number(from, 1, AI_MATKEY_OPACITY)};
  material.is_made_up = material.name == AI_DEFAULT_MATERIAL_NAME;
  for (const aiTextureType type : kMapTypes) material.maps.push_back(map_of(from, type));
  return material;
}

ImportedMesh mesh_of(const aiMesh& from) {
  ImportedMesh mesh{.name = from.mName.C_Str(), .material = from.mMaterialIndex};
  for (const aiFace& face : std::span{from.mFaces, from.mNumFaces}) {
    mesh.face_sizes.push_back(face.mNumIndices);
    mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
  }
  for (unsigned i = 0; i < from.mNumVertices; ++i) {
    mesh.positions.push_back({from.mVertices[i].x, from.mVertices[i].y, from.mVertices[i].z});
    if (const aiVector3D* normals = from.mNormals) mesh.normals.push_back({normals[i].x, normals[i].y, normals[i].z});
    if (const aiVector3D* uvs = from.mTextureCoords[0]) mesh.uvs.push_back({uvs[i].x, uvs[i].y});
    if (const aiColor4D* colors = from.mColors[0]) mesh.colors.push_back({colors[i].r, colors[i].g, colors[i].b});
  }
  return mesh;
}

std::vector<ImportedNode> nodes_below(const aiNode& root) {
  std::vector<ImportedNode> nodes;
  std::vector<std::pair<const aiNode*, std::uint32_t>> queue{{&root, 0}};
  for (std::uint32_t next = 0; next < queue.size(); ++next) {
    const auto [node, parent] = queue[next];
    const aiMatrix4x4& m = node->mTransformation;
    nodes.push_back({.name = node->mName.C_Str(),
                     .parent = parent,
                     .matrix = {{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}},
                     .meshes = std::vector<std::uint32_t>(node->mMeshes, node->mMeshes + node->mNumMeshes)});
    for (const aiNode* child : std::span{node->mChildren, node->mNumChildren}) queue.emplace_back(child, next);
  }
  return nodes;
}

/// These formats embed whole files, of mWidth bytes.
std::vector<ImportedPicture> pictures_in(const aiScene& scene, const std::vector<ImportedMaterial>& materials) {
  std::vector<ImportedPicture> pictures;
  std::set<std::string> seen{""};
  for (const ImportedMaterial& material : materials) {
    for (const ImportedMap& map : material.maps) {
      const aiTexture* texture = seen.insert(map.name).second ? scene.GetEmbeddedTexture(map.name.c_str()) : nullptr;
      if (texture == nullptr || texture->mHeight != 0) continue;
      pictures.push_back({map.name, std::string(reinterpret_cast<const char*>(texture->pcData), texture->mWidth)});
    }
  }
  return pictures;
}

/// Assimp may crash or hang on a damaged file. `format` is "fbx" or "dae".
Imported import_with_assimp(std::string_view bytes, const std::string& format) {
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene =
      importer.ReadFileFromMemory(bytes.data(), bytes.size(), aiProcess_ValidateDataStructure, format.c_str());
  if (scene == nullptr || scene->mRootNode == nullptr) return {.fault = importer.GetErrorString()};

  Imported imported{.nodes = nodes_below(*scene->mRootNode), .is_animated = scene->HasAnimations()};
  aiString maker;
  if (format == "fbx" && scene->mMetaData != nullptr) {
    scene->mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, maker);
    scene->mMetaData->Get("UnitScaleFactor", imported.centimetres);
    scene->mMetaData->Get("UpAxis", imported.up);
  }
  for (const aiMaterial* material : std::span{scene->mMaterials, scene->mNumMaterials}) {
    imported.materials.push_back(material_of(*material, std::string_view{maker.C_Str()}.starts_with("Blender")));
  }
  for (const aiMesh* mesh : std::span{scene->mMeshes, scene->mNumMeshes}) imported.meshes.push_back(mesh_of(*mesh));
  imported.embedded = pictures_in(*scene, imported.materials);
  return imported;
}

std::string serialised(Imported imported) {
  std::string bytes;
  for_each_byte_run(imported, [&](std::span<char> run) { bytes.append(run.data(), run.size()); });
  return bytes;
}

}  // namespace
}  // namespace sfumato

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fputs("sfumato-import is a part of Sfumato, which starts it to read FBX and COLLADA. Run sfumato instead.\n",
               stderr);
    return 2;
  }
  return sfumato::serve_in_sandbox(argv[2], argv[3], [&](std::string_view bytes) {
    return sfumato::serialised(sfumato::import_with_assimp(bytes, argv[1]));
  });
}
