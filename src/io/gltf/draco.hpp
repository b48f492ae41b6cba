#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "io/gltf/accessor.hpp"

namespace draco {
class Mesh;
}

namespace sfumato::gltf {

inline constexpr std::string_view kDraco = "KHR_draco_mesh_compression";

struct DracoCounts {
  double triangles = 0;
  double vertices = 0;
};

/// The counts in a Draco header. The decoder allocates by them, whatever the accessors say.
DracoCounts counts_in_header(Document& document, const Json& extension);

/// The triangles of a KHR_draco_mesh_compression object, decompressed.
class DracoMesh {
 public:
  DracoMesh(Document& document, const Json& extension);

  [[nodiscard]] std::vector<std::uint32_t> indices() const;
  /// The attribute with this `id`. Its entry in `accessors` says whether it is normalized.
  [[nodiscard]] Accessor attribute(const Json& id, const Json& accessor) const;

 private:
  std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace sfumato::gltf
