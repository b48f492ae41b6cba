#include "kernel/shadow_rays.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

[[gnu::flatten]] void trace_shadow_rays(Wavefront& wave) {
  wave.queries.resize((wave.shadow_rays.size() + kLanes - 1) / kLanes);
  RayQuery<Pack>* query = wave.queries.data();
  wave.shadow_rays.for_each([&](const ShadowRay<Pack>& shadow, PackMask active) {
    *query++ = {shadow.ray, shadow.seed, {select(active, shadow.distance, kNoRay), 0U, 0U}};
  });
  wave.intersector.occlude(wave.queries);
  wave.rays += wave.shadow_rays.size();

  query = wave.queries.data();
  wave.shadow_rays.drain([&](const ShadowRay<Pack>& shadow, PackMask) {
    wave.add_light(shadow.slot, shadow.light, query++->hit.t >= 0.f);
  });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
