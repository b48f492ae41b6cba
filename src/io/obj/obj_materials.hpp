#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "geometry/polygon_mesh.hpp"
#include "io/obj/mtl.hpp"
#include "io/text.hpp"

namespace sfumato {

/// Splits the argument of `mtllib`, which is one name with spaces in it, or several names.
std::vector<std::string_view> library_names(std::string_view names);

/// The MTL file named like the model. It stands in for a missing one, since the pair is often renamed together.
inline std::string namesake_library(const std::filesystem::path& model) { return model.stem().string() + ".mtl"; }

/// What `mtllib` and `usemtl` say. Faces are first numbered by the names that they use, since a library may come after
/// them. Names are views into `text`.
class ObjMaterials {
 public:
  ObjMaterials(const Text& text, const ModelFiles& files, const WarningHandler& warn)
      : text_(text), files_(files), warn_(warn), library_(files, warn) {}

  void read_libraries(std::string_view names);

  std::uint32_t number_of(std::string_view name);

  /// Returns the materials that the faces use, and turns the faces' material numbers into indices into them.
  std::vector<Material> bind(PolygonMesh& polygons);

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
