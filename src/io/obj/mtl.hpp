#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/model/udim.hpp"
#include "io/model_files.hpp"
#include "sfumato/error.hpp"
#include "sfumato/material.hpp"

namespace sfumato {

/// A texture statement: the file's name, and what its options say.
struct MtlMap {
  std::string name{};
  Texture texture{};
  std::optional<int> channel{};
  float bump_scale = 1;
  bool holds_normals = false;
};

/// One `newmtl` and its statements, by their keywords in lower case.
struct MtlEntry {
  std::string name{};
  std::filesystem::path file{};
  bool from_blender = false;
  bool has_tiles = false;                 ///< Whether a map's name has `<UDIM>` in place of a tile's number.
  std::map<std::string, Color> values{};  ///< A single number fills all three parts.
  std::map<std::string, MtlMap> maps{};
};

/// An entry that has tiles makes a material for each.
struct MtlUse {
  const MtlEntry* entry = nullptr;
  int tile = kFirstTile;
};

/// The materials in the MTL files of one OBJ file.
class MtlLibrary {
 public:
  MtlLibrary(const ModelFiles& files, const WarningHandler& warn) : files_(files), warn_(warn) {}

  /// Adds the materials of an MTL file, unless it has been read before.
  void read(const std::filesystem::path& file);

  /// The entry of that name, or else one whose name differs only in case, or null.
  [[nodiscard]] const MtlEntry* find(std::string_view name) const;

  /// Converts the entries in `uses`, and reads only their textures.
  [[nodiscard]] std::vector<Material> materials(const std::vector<MtlUse>& uses) const;

 private:
  const ModelFiles& files_;
  const WarningHandler& warn_;
  std::set<std::filesystem::path> read_;
  std::map<std::string, MtlEntry, std::less<>> entries_;
  std::map<std::string, const MtlEntry*> by_lower_case_;
};

/// The files that an MTL file names in any statement, even one that MtlLibrary passes over.
std::set<std::string> map_names_in(const std::filesystem::path& file);

/// Tells a normal map, mostly blue, from a height map, grey. Exporters write both under the keyword for height.
bool is_normal_map(const Bitmap& bitmap);

/// The nearest metallic-roughness material. The entry's maps have their bitmaps.
Material to_material(const MtlEntry& entry, const WarningHandler& warn);

/// The GGX roughness whose highlight is as wide as Blinn-Phong's with this exponent (Walter et al. 2007).
float roughness_of_phong(float exponent);

}  // namespace sfumato
