// Paths that have spread widely take their diffuse light from the radiance cache. Only the other lobes, if there are
// any, are then left to trace, and Russian roulette ends most of those paths here.
#include "kernel/surface.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// A path's chance to go on, over its throughput times the albedo of the lobes that are left.
constexpr float kSurvivalOverAlbedo = 4;

void add_cached_light(Wavefront& wave, const RadianceCache& cache, PathHit<Pack>& hit, PackMask active) {
  PathState<Pack>& path = hit.path;
  const Surface<Pack> surface = gather(wave.scene.surfaces, hit.hit.surface);
  const SurfacePoint point = point_at_hit(wave.scene, surface, path.ray, hit.hit);
  const ShadingFrame<Pack> frame = shading_frame(point, -path.ray.direction);
  const CacheKey<Pack> key = cache.grid.key(point.position, frame.geometric_normal, path.ray.time);
  const auto [radiance, found] = cache.look_up(key, path.lobe_width * hit.hit.t, path.depth);

  if (any(found)) {
    const MaterialPoint material = material_at(wave.scene, surface, point);
    const Bsdf<Pack> bsdf =
        make_bsdf(wave.shading, material.base, material.has_layers ? &material.layers : nullptr, frame);
    wave.add_light(path.slot, path.throughput * bsdf.diffuse * radiance, active && found);
    wave.add_cost(path.slot, 0U, active && found);

    const Pack glossy = (bsdf.albedo.microfacet + bsdf.albedo.coat) * max_part(path.throughput) * path.split_count;
    const Pack survival = select(found, min(kSurvivalOverAlbedo * glossy, 1.f), 1.f);
    active = active && wave.integrator->sampler.number(path.id, Dimension::kLobe, path.depth) < survival;
    path.throughput = path.throughput / survival;
    path.flags = select(found, path.flags | path_flag::kDiffuseIsCached, path.flags);
  }
  queue_for_shading(wave, hit, surface.flags, active);
}

}  // namespace

[[gnu::flatten]] void add_cached_light(Wavefront& wave) {
  wave.hits_for_cache.drain([&](PathHit<Pack>& hit, PackMask active) {
    add_cached_light(wave, *wave.integrator->learned.cache, hit, active);
  });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
