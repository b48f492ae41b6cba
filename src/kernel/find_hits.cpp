// Takes each path to its next surface, adds the light that it meets on the way, and queues the hit for its next stage.
#include "kernel/lighting.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

void set_alpha(Wavefront& wave, const PathState<Pack>& path, float alpha, PackMask mask, RayOrigin origin) {
  if (origin != RayOrigin::kCamera || !wave.integrator->hides_environment) return;
  const PerLane<std::uint32_t> slots = lanes_of(path.slot);
  for_each_lane(mask, [&](int lane) { wave.samples.color[slots[lane]][3] = alpha; });
}

void add_distant_light(Wavefront& wave, const PathState<Pack>& path, PackMask escaped, RayOrigin origin) {
  set_alpha(wave, path, 0, escaped, origin);
  const Rgb<Pack> light = distant_emission(wave, path, escaped, origin);
  wave.add_light(path.slot, path.throughput * light, escaped && max_part(light) > 0.f);
  wave.add_features(path, light, {}, escaped && has(path.flags, path_flag::kSeeksFeatures));
}

void add_lamps(Wavefront& wave, const PathState<Pack>& path, Pack distance, RayOrigin origin) {
  const LightsView& lights = wave.scene.lights;
  if (lights.shapes.shapes.empty() || (origin == RayOrigin::kCamera && !lights.any_visible)) return;
  const Rgb<Pack> light = lamp_emission(wave, path, distance, origin);
  const PackMask met = max_part(light) > 0.f;
  if (!any(met)) return;
  wave.add_light(path.slot, path.throughput * light, met);
  set_alpha(wave, path, 1, met, origin);
}

/// The lanes that have spread widely enough for the smallest cells of the radiance cache.
PackMask may_use_cache(const RadianceCache& cache, const PathHit<Pack>& hit, UintPack surface_flags) {
  const PathState<Pack>& path = hit.path;
  return has(surface_flags, surface_flag::kLambertianBase) && !has(path.flags, path_flag::kSeeksFeatures) &&
         path.depth < kCachedDepths + 1 && path.lobe_width * hit.hit.t > cache.min_footprint * cache.grid.cell_size;
}

void queue_hits(Wavefront& wave, const PathHit<Pack>& hit, PackMask landed, RayOrigin origin) {
  const UintPack flags = gather(wave.scene.surface_flags, hit.hit.surface);
  landed = landed && (!has(hit.path.flags, path_flag::kLast) || has(flags, surface_flag::kEmissive));
  PackMask diverted{};
  if (origin == RayOrigin::kCamera) {
    diverted = has(flags, surface_flag::kCatchesShadows);
    if (!wave.samples.catches.empty()) wave.hits_on_catcher.push(hit, landed && diverted);
  } else if (const RadianceCache* const cache = wave.integrator->learned.cache) {
    diverted = may_use_cache(*cache, hit, flags);
    wave.hits_for_cache.push(hit, landed && diverted);
  }
  queue_for_shading(wave, hit, flags, landed && !diverted);
}

}  // namespace

[[gnu::flatten]] void find_hits(Wavefront& wave, RayOrigin origin) {
  wave.queries.resize((wave.paths.size() + kLanes - 1) / kLanes);
  RayQuery<Pack>* query = wave.queries.data();
  wave.paths.for_each([&](const PathState<Pack>& path, PackMask active) {
    *query++ = {path.ray, ray_seed(path.id, path.depth), {select(active, kInfinity, kNoRay), 0U, 0U}};
  });
  wave.intersector.intersect(wave.queries,
                             origin == RayOrigin::kCamera ? Coherence::kCoherent : Coherence::kIncoherent);
  wave.rays += wave.paths.size();

  query = wave.queries.data();
  wave.paths.drain([&](PathState<Pack>& path, PackMask active) {
    const Hit<Pack> hit = query++->hit;
    const PackMask escaped = hit.t == kInfinity;
    if (any(escaped)) add_distant_light(wave, path, escaped, origin);
    add_lamps(wave, path, hit.t, origin);
    path.throughput = after_absorption(wave.scene, path.throughput, path.flags, hit.t);
    if (const PackMask landed = active && !escaped; any(landed)) queue_hits(wave, {path, hit}, landed, origin);
  });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
