// Paths that have spread widely take their diffuse light from the radiance cache. Only the other lobes, if there are
// any, are then left to trace, and Russian roulette ends most of those paths here.
#include "kernel/surface.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// A path's chance to go on, over its throughput times the albedo of the lobes that are left.
constexpr float kSurvivalOverAlbedo = 4;

/// Also adds the pack's rays to the cache's anchors.
CachedLight look_up_light(Wavefront& wave, const RadianceCache& cache, const PathHit<Pack>& hit, PackMask active) {
  const PathState<Pack>& path = hit.path;
  const Surface<Pack> surface = gather(wave.scene.surfaces, hit.hit.surface);
  const SurfacePoint point = point_at_hit(wave.scene, surface, path.ray, hit.hit);
  const ShadingFrame<Pack> frame = shading_frame(point, -path.ray.direction);
  const Vec3<Pack> origin = point.origin_toward(frame.geometric_normal);
  const auto entry =
      cache.look_up(origin, frame.geometric_normal, path.ray.time, path.lobe_width * hit.hit.t, path.depth);

  const PackMask found = active && entry.found, is_probed = found && entry.must_see_anchor;
  const Pack distance = length(entry.anchor - origin);
  wave.queries.push_back({{origin, (entry.anchor - origin) / distance, path.ray.time},
                          AlphaTest::kHalfOpaqueSeed,
                          {select(is_probed, distance, kNoRay), 0U, 0U}});
  wave.rays += count(is_probed);
  if (!any(found)) return {{}, 1.f, surface.flags, found, is_probed};

  const MaterialPoint material = material_at(wave.scene, surface, point);
  const Bsdf<Pack> bsdf =
      make_bsdf(wave.shading, material.base, material.has_layers ? &material.layers : nullptr, frame);
  const Pack glossy = (bsdf.albedo.microfacet + bsdf.albedo.coat) * max_part(path.throughput) * path.roulette_scale;
  return {path.throughput * bsdf.diffuse * entry.radiance, min(kSurvivalOverAlbedo * glossy, 1.f), surface.flags, found,
          is_probed};
}

}  // namespace

[[gnu::flatten]] void add_cached_light(Wavefront& wave) {
  if (wave.hits_for_cache.empty()) return;
  wave.queries.clear();
  wave.cached_light.clear();
  wave.hits_for_cache.for_each([&](const PathHit<Pack>& hit, PackMask active) {
    wave.cached_light.push_back(look_up_light(wave, *wave.integrator->learned.cache, hit, active));
  });
  wave.intersector.occlude(wave.queries);

  std::size_t pack = 0;
  wave.hits_for_cache.drain([&](PathHit<Pack>& hit, PackMask active) {
    PathState<Pack>& path = hit.path;
    const CachedLight& cached = wave.cached_light[pack];
    const PackMask is_served = cached.found && (!cached.must_see_anchor || wave.queries[pack].hit.t >= 0.f);
    ++pack;
    wave.add_light(path.slot, cached.light, is_served);
    wave.add_cost(path.slot, 0U, is_served);

    const Pack survival = select(is_served, cached.survival, 1.f);
    active = active && wave.integrator->sampler.number(path.id, Dimension::kCacheRoulette, path.depth) < survival;
    path.throughput = path.throughput / survival;
    path.flags = select(is_served, path.flags | path_flag::kDiffuseIsCached, path.flags);
    queue_for_shading(wave, hit, cached.surface_flags, active);
  });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
