// BVHs over the primitives of meshes.
#pragma once

#include <span>

#include "accel/bvh.hpp"
#include "geometry/compiled_mesh.hpp"

namespace sfumato {

struct BuildEffort {
  std::uint32_t width = 0;  ///< The SIMD lanes of the kernel that will trace it.
  double rays = 0;          ///< Roughly, that will be traced. Few rays do not repay a careful build.
};

/// A rigid triangle mesh where it stands in the world.
struct PlacedMesh {
  std::shared_ptr<const CompiledMesh> mesh;
  Affine<float> pose;
  bool has_alpha;

  bool operator==(const PlacedMesh&) const = default;
};

/// One BVH in world space over all these meshes, which rays cross faster than they do instances.
Bvh build_flat_bvh(std::span<const PlacedMesh> meshes, const BuildEffort& effort);

/// A bottom-level BVH (BLAS): over one mesh in its own space, for instances to share.
Bvh build_blas(const CompiledMesh& mesh, const BuildEffort& effort);

}  // namespace sfumato
