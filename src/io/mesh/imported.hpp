// What Assimp finds in a file, as plain data that can pass from one process to another.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "sfumato/types.hpp"

namespace sfumato {

struct ImportedMap {
  std::string name{};  ///< Empty if there is none.
  Float2 scale{1, 1};
  Float2 offset{};
  auto fields() { return std::tie(name, scale, offset); }
};

enum MapUse : std::uint8_t { kDiffuseMap, kBaseMap, kGlowMap, kOpacityMap, kNormalMap, kRoughnessMap, kMetalMap };

/// Its numbers are finite.
struct ImportedMaterial {
  std::string name{};
  bool is_made_up = false;  ///< By Assimp, where the file has none.
  Color diffuse{};
  Color glow{};
  float roughness = 0;
  float metallic = 0;
  float opacity = 1;
  std::vector<ImportedMap> maps{};  ///< One for each MapUse.
  auto fields() { return std::tie(name, is_made_up, diffuse, glow, roughness, metallic, opacity, maps); }
};

struct ImportedMesh {
  std::string name{};
  std::uint32_t material = 0;
  std::vector<Float3> positions{};
  std::vector<Float3> normals{};
  std::vector<Float3> colors{};
  std::vector<Float2> uvs{};
  std::vector<std::uint32_t> face_sizes{};
  std::vector<std::uint32_t> indices{};  ///< Face after face.
  auto fields() { return std::tie(name, material, positions, normals, colors, uvs, face_sizes, indices); }
};

struct ImportedNode {
  std::string name{};
  std::uint32_t parent = 0;  ///< An earlier node, but for the first.
  Matrix matrix{};
  std::vector<std::uint32_t> meshes{};
  auto fields() { return std::tie(name, parent, matrix, meshes); }
};

struct ImportedPicture {
  std::string name{};
  std::string bytes{};
  auto fields() { return std::tie(name, bytes); }
};

struct Imported {
  std::string fault{};  ///< Assimp's words, if it could not read the file.
  std::vector<ImportedMaterial> materials{};
  std::vector<ImportedPicture> embedded{};
  std::vector<ImportedMesh> meshes{};
  std::vector<ImportedNode> nodes{};
  bool is_animated = false;
  float centimetres = 1;  ///< In a unit of an FBX file.
  std::int32_t up = 1;    ///< The axis of an FBX file, from 0.
  auto fields() { return std::tie(fault, materials, embedded, meshes, nodes, is_animated, centimetres, up); }
};

/// Runs Assimp, which may crash or hang on a damaged file. `format` is "fbx" or "dae".
Imported import_with_assimp(std::string_view bytes, const std::string& format);

std::string packed(Imported imported);

/// Throws std::out_of_range if `bytes` are too few.
Imported unpacked(std::string_view bytes);

}  // namespace sfumato
