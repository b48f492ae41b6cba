#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sfumato/error.hpp"
#include "sfumato/material.hpp"

namespace sfumato {

/// A texture statement: the file's name, and what its options say.
struct MtlMap {
  std::string name{};
  Texture texture{};
  std::optional<int> channel{};
  float bump_scale = 1;
};

/// One `newmtl` and its statements, by their keywords in lower case.
struct MtlEntry {
  std::filesystem::path file{};
  bool from_blender = false;
  std::map<std::string, Color> values{};  ///< A single number fills all three parts.
  std::map<std::string, MtlMap> maps{};
};

/// The materials in the MTL files of one OBJ file.
class MtlLibrary {
 public:
  void read(const std::filesystem::path& file);
  [[nodiscard]] bool defines(std::string_view name) const { return entries_.contains(name); }

  /// Reads the textures of just these.
  [[nodiscard]] std::vector<Material> materials(const std::vector<std::string>& names,
                                                const WarningHandler& warn) const;

 private:
  std::map<std::string, MtlEntry, std::less<>> entries_;
};

/// The nearest metallic-roughness material. The entry's maps have their bitmaps.
Material to_material(const std::string& name, const MtlEntry& entry, const WarningHandler& warn);

/// The GGX roughness whose highlight is as wide as Blinn-Phong's with this exponent (Walter et al. 2007).
float roughness_of_phong(float exponent);

}  // namespace sfumato
