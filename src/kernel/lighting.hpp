// The lights: sampled for next-event estimation, and met by rays.
#pragma once

#include "kernel/light_selection.hpp"
#include "kernel/surface.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

struct IncomingLight {
  Vec3<Pack> wi;
  Rgb<Pack> light;    ///< Radiance over `pdf`; 0 where the sample failed.
  Pack pdf;           ///< Of choosing the light and then `wi`. Infinite for a light of no size.
  Vec3<Pack> target;  ///< Where the shadow ray should end.
  Pack distance;      ///< To `target`.
  UintPack root;      ///< Of the light BVH.
};

/// Picks one light for each lane, and a point on it.
IncomingLight sample_light(const Wavefront& wave, const Receiver<Pack>& receiver, const RootImportances& importances,
                           const SampleId<Pack>& id, UintPack depth, Pack time);

// These three give the radiance that a path's ray meets, times its MIS weight against next-event estimation.

/// From the lamps that it passes within `distance`.
Rgb<Pack> lamp_emission(const Wavefront& wave, const PathState<Pack>& path, Pack distance, RayOrigin origin);

/// From the environment and the suns.
Rgb<Pack> distant_emission(const Wavefront& wave, const PathState<Pack>& path, PackMask escaped, RayOrigin origin);

/// From the emissive surface that it has hit.
Rgb<Pack> surface_emission(const Wavefront& wave, const PathState<Pack>& path, const SurfacePoint& point,
                           const BaseParameters<Pack>& base);

/// What is left of `light` after `distance`, on a path with these `flags`, by Beer and Lambert's law. A path that gets
/// as far as the environment was not inside a closed solid after all.
HWY_INLINE Rgb<Pack> after_absorption(const SceneView& scene, const Rgb<Pack>& light, UintPack flags, Pack distance) {
  const PackMask inside = has(flags, path_flag::kInMedium) && distance < kFarAway / 2;
  if (!any(inside)) return light;
  const Vec4<Pack> rate = gather(scene.materials.absorption, flags >> path_flag::kMediumShift);
  const Pack depth = select(inside, -max(distance, 0.f), 0.f);
  return light * Rgb<Pack>{exp(rate.x * depth), exp(rate.y * depth), exp(rate.z * depth)};
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
