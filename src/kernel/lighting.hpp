// Light, as rays meet it and as shadow rays seek it.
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
  UintPack root;      ///< Of the light's tree.
};

/// Picks one light for each lane, and a point on it.
IncomingLight sample_light(const Wavefront& wave, const Receiver<Pack>& receiver, const RootScores& scores,
                           const SampleId<Pack>& id, Pack time);

/// The camera sees only the lamps that are visible, and may see transparency for the sky.
enum class Seen : std::uint8_t { kByCamera, kByScatteredRay };

// These give the share of the radiance along a path that shadow rays leave to it.
/// From the lamps that it passes within `distance`.
Rgb<Pack> light_from_lamps(const Wavefront& wave, const PathState<Pack>& path, Pack distance, Seen seen);
/// From the sky and the suns.
Rgb<Pack> light_from_afar(const Wavefront& wave, const PathState<Pack>& path, PackMask escaped, Seen seen);
/// From the glowing surface that it has hit.
Rgb<Pack> light_from_surface(const Wavefront& wave, const PathState<Pack>& path, const SurfacePoint& point,
                             const BaseParameters<Pack>& base);

/// What is left of `light` after `distance`, on a path with these `flags`, by Beer and Lambert's law. A path that gets
/// as far as the sky was not inside a closed solid after all.
HWY_INLINE Rgb<Pack> after_absorption(const CompiledScene& scene, const Rgb<Pack>& light, UintPack flags,
                                      Pack distance) {
  const PackMask inside = has(flags, path_flag::kAbsorbed) && distance < kFarAway / 2;
  if (!any(inside)) return light;
  const Vec4<Pack> rate = gather(scene.materials.absorption(), flags >> path_flag::kMediumShift);
  const Pack depth = select(inside, -max(distance, 0.f), 0.f);
  return light * Rgb<Pack>{exp(rate.x * depth), exp(rate.y * depth), exp(rate.z * depth)};
}

HWY_INLINE ShadowRay<Pack> shadow_ray(const Wavefront& wave, const Vec3<Pack>& origin, const Vec3<Pack>& target,
                                      Pack time, const Rgb<Pack>& light, UintPack slot, const SampleId<Pack>& id) {
  const Pack distance = length(target - origin);
  const UintPack seed = wave.scene.groups.empty() ? UintPack{0U} : ray_seed(id, -1 - wave.bounce);
  return {{origin, (target - origin) / distance, time}, distance, light, slot, seed};
}

HWY_INLINE PackMask has_light_to_gain(const ShadowRay<Pack>& ray) {
  return max_part(ray.light) > 0.f && ray.distance > 0.f;
}

/// Queues it for add_unblocked_light.
HWY_INLINE void cast_shadow_ray(Wavefront& wave, const ShadowRay<Pack>& ray, PackMask active) {
  wave.shadow_rays.push(ray, active && has_light_to_gain(ray));
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
