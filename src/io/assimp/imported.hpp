// What Assimp finds in a file, as plain data that passes from apps/importer to the library.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "sfumato/types.hpp"

namespace sfumato {

struct ImportedMap {
  std::string name{};  ///< Empty if there is none.
  Float2 scale{1, 1};
  Float2 offset{};
  auto fields() { return std::tie(name, scale, offset); }
};

enum MapUse : std::uint8_t { kDiffuseMap, kBaseMap, kEmissionMap, kOpacityMap, kNormalMap, kRoughnessMap, kMetalMap };

/// A material. Its numbers are finite, unless they say otherwise.
struct ImportedMaterial {
  std::string name{};
  bool is_made_up = false;  ///< Whether Assimp added it because the file has none.
  Color diffuse{};
  Color emission{};
  float roughness = 0;  ///< NaN if the file gives none.
  float phong_exponent = 0;
  float metallic = 0;
  float opacity = 1;
  std::vector<ImportedMap> maps{};  ///< One for each MapUse.
  auto fields() {
    return std::tie(name, is_made_up, diffuse, emission, roughness, phong_exponent, metallic, opacity, maps);
  }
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
  float centimetres = 1;  ///< The length of a unit of an FBX file.
  std::int32_t up = 1;    ///< The up axis of an FBX file, from 0.
  auto fields() { return std::tie(fault, materials, embedded, meshes, nodes, is_animated, centimetres, up); }
};

/// Serialises in both directions: passes each run of bytes in `value` to `copy`, which either reads or fills it.
template <class T>
void for_each_byte_run(T& value, const auto& copy) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    copy(std::span{reinterpret_cast<char*>(&value), sizeof value});
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto&... fields) { (for_each_byte_run(fields, copy), ...); }, value.fields());
  } else {
    std::size_t count = value.size();
    for_each_byte_run(count, copy);
    value.resize(count);
    for (auto& item : value) for_each_byte_run(item, copy);
  }
}

}  // namespace sfumato
