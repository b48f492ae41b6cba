#pragma once

#include "math/ray.hpp"

namespace sfumato {

template <class F>
struct Hit {
  F t;                ///< The distance along the ray.
  Uint<F> surface;    ///< Into SceneView::surfaces.
  Uint<F> primitive;  ///< Of a mesh.
};

/// A ray, and the nearest hit that is known. Before tracing, `hit.t` is the farthest to look, or kNoRay.
template <class F>
struct RayQuery {
  Ray<F> ray;
  Uint<F> seed;  ///< Decides whether a partly opaque surface stops the ray.
  Hit<F> hit;
};

/// The `t` of a lane that has no ray, and of a shadow ray that is blocked.
inline constexpr float kNoRay = -1;

}  // namespace sfumato
