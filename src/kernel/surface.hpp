// From a hit to the point of the surface there, and its material's values.
#pragma once

#include "kernel/wavefront.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

struct SurfacePoint {
  Vec3<Pack> position;
  Vec3<Pack> geometric_normal;  ///< Of the front.
  Vec3<Pack> normal;            ///< For shading, on the same side.
  Pack error;                   ///< How far rounding may have left `position` from the surface.
  Vec2<Pack> barycentrics;      ///< The weights of a primitive's second and third corners.
  /// To the curved surface that a triangle's normals stand for, on the side that the ray came from (Hanika 2021).
  Vec3<Pack> terminator_offset;
  Uint<Pack> emitter;  ///< 0 for none.
  Rgb<Pack> color;

  // Set only where a material has textures or layers.
  std::array<Vec2<Pack>, 2> uvs;
  Vec3<Pack> tangent, bitangent;

  /// Where a ray can start on the side of `side_normal`, a geometric normal, without meeting this surface at once.
  [[nodiscard]] Vec3<Pack> origin_toward(const Vec3<Pack>& side_normal) const { return position + side_normal * error; }
};

SurfacePoint point_at_hit(const SceneView& scene, const Surface<Pack>& surface, const Ray<Pack>& ray,
                          const Hit<Pack>& hit);

/// The corners of the `active` lanes' triangles at `time`, in their meshes' own spaces.
std::array<Vec3<Pack>, 3> triangle_corners(const SceneView& scene, UintPack surface, UintPack primitive, Pack time,
                                           PackMask active);

/// Its words are in the order of MaterialValues.
struct MaterialPoint {
  BaseParameters<Pack> base;
  LayerParameters<Pack> layers;  ///< Unset unless `has_layers`.
  bool has_layers;
};

MaterialPoint material_at(const SceneView& scene, const Surface<Pack>& surface, const SurfacePoint& point);

inline ShadingFrame<Pack> shading_frame(const SurfacePoint& point, const Vec3<Pack>& wo) {
  const PackMask front = dot(wo, point.geometric_normal) >= 0.f;
  const Pack side = select(front, 1.f, -1.f);
  return {wo, point.geometric_normal * side, point.normal * side, point.tangent * side, point.bitangent * side, front};
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
