// All that is needed to trace rays through a scene, as plain arrays. Whether a mesh is in the flat BVH or is an
// instance changes only the speed: the hits are the same to the bit.
#pragma once

#include <span>

#include "accel/alpha_test.hpp"
#include "accel/analytic_bvh.hpp"
#include "accel/bvh.hpp"
#include "math/track.hpp"

namespace sfumato {

/// One use of a BLAS.
template <class F>
struct Instance {
  Track<F> track;
  F deformation_segments;  ///< One fewer than the mesh's steps.
  F extent;                ///< The largest coordinate of the mesh, in its own space.
  F radius;                ///< Of points and lines, in the world. Negative for triangles.
  F local_radius;          ///< That the BLAS's boxes allow for.
  Uint<F> blas;
  Uint<F> surface;
};

struct AccelView {
  AnalyticBvhView shapes;
  BvhView flat;                                  ///< Over still meshes, in world space.
  const std::uint32_t* flat_surfaces = nullptr;  ///< By PrimitiveId::mesh.
  BvhView tlas;                                  ///< The top-level BVH, over the instances.
  const Instance<float>* instances = nullptr;
  const BvhView* blases = nullptr;
  const AlphaTest* const* alpha_tests = nullptr;  ///< By surface; null for one that is opaque.
  const Affine<float>* poses = nullptr;

  [[nodiscard]] bool has_meshes() const { return !flat.bounds.empty() || !tlas.bounds.empty(); }
};

}  // namespace sfumato
