#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "io/mesh/mtl.hpp"
#include "io/mesh/surface.hpp"
#include "io/mesh/text.hpp"

namespace sfumato {

/// What follows `mtllib` is one name with spaces in it, or several names.
std::vector<std::string_view> library_names(std::string_view names);

/// Stands in for a library that is missing: a pair of files is often renamed, without the name inside.
inline std::string namesake_library(const std::filesystem::path& model) { return model.stem().string() + ".mtl"; }

/// What `mtllib` and `usemtl` say. Faces are first numbered by the names that they use, since a library may come after
/// them. Names are views into `text`.
class ObjMaterials {
 public:
  ObjMaterials(const Text& text, const ModelFiles& files, const WarningHandler& warn)
      : text_(text), files_(files), warn_(warn), library_(files, warn) {}

  void read_libraries(std::string_view names);

  std::uint32_t number_of(std::string_view name);

  /// The materials that the surface uses. Its faces' numbers become indices into them.
  std::vector<Material> bind(Surface& surface);

 private:
  void read_library(std::string_view name);
  bool read_namesake_library();
  [[nodiscard]] std::vector<const MtlEntry*> find_entries() const;

  const Text& text_;
  const ModelFiles& files_;
  const WarningHandler& warn_;
  MtlLibrary library_;
  std::set<std::string_view> library_names_;
  bool lacks_library_ = false;
  std::map<std::string_view, std::uint32_t> numbers_;
};

}  // namespace sfumato
