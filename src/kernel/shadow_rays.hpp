// Shadow rays wait in a queue until their hits are all shaded, and are then traced together.
#pragma once

#include "kernel/wavefront.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// trace_shadow_rays will add `light` to `slot` if nothing lies between `origin` and `target`.
HWY_INLINE void queue_shadow_ray(Wavefront& wave, const PathState<Pack>& path, const SampleId<Pack>& id,
                                 const Vec3<Pack>& origin, const Vec3<Pack>& target, const Rgb<Pack>& light,
                                 UintPack slot, PackMask active) {
  const Pack distance = length(target - origin);
  const ShadowRay<Pack> ray{
      {origin, (target - origin) / distance, path.ray.time}, distance, light, slot, ray_seed(id, ~0U - path.depth)};
  wave.shadow_rays.push(ray, active && max_part(light) > 0.f && distance > 0.f);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
