// Takes each path to its next surface, adds the light that it meets on the way, and sorts the hits by material.
#include "kernel/intersect.hpp"
#include "kernel/lighting.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

Seen seen_by(const Wavefront& wave) { return wave.bounce == 0 ? Seen::kByCamera : Seen::kByScatteredRay; }

void set_alpha(Wavefront& wave, const PathState<Pack>& path, float alpha, PackMask mask) {
  if (wave.bounce > 0 || !wave.integrator->hides_environment) return;
  const PerLane<std::uint32_t> slots = lanes_of(path.slot);
  for_each_lane(mask, [&](int lane) { wave.samples.color[slots[lane]][3] = alpha; });
}

void escape(Wavefront& wave, const PathState<Pack>& path, PackMask escaped) {
  set_alpha(wave, path, 0, escaped);
  const Rgb<Pack> light = light_from_afar(wave, path, escaped, seen_by(wave));
  wave.add_light(path.slot, path.throughput * light, escaped && max_part(light) > 0.f);
  if (!wave.samples.features.empty())
    wave.add_features(path, light, {}, escaped && has(path.flags, path_flag::kSeeksFeatures));
}

void pass_lamps(Wavefront& wave, const PathState<Pack>& path, Pack distance) {
  const Lights& lights = wave.scene.lights;
  if (lights.shapes.shapes.empty() || (wave.bounce == 0 && !lights.any_visible)) return;
  const Rgb<Pack> light = light_from_lamps(wave, path, distance, seen_by(wave));
  const PackMask met = max_part(light) > 0.f;
  wave.add_light(path.slot, path.throughput * light, met);
  set_alpha(wave, path, 1, met);
}

void sort_by_material(Wavefront& wave, const PathHit<Pack>& arrival, PackMask landed) {
  const UintPack flags = gather(wave.scene.surface_flags.data(), arrival.hit.surface);
  landed = landed && (!has(arrival.path.flags, path_flag::kLast) || has(flags, surface_flag::kEmissive));
  if (wave.bounce == 0) {
    const PackMask on_catcher = has(flags, surface_flag::kCatchesShadows);
    if (!wave.samples.catches.empty()) wave.at_catcher.push(arrival, landed && on_catcher);
    landed = landed && !on_catcher;
  }
  for (std::uint32_t kind = 0; kind < wave.arrivals.size(); ++kind) {
    wave.arrivals[kind].push(arrival, landed && (flags & surface_flag::kKind) == kind);
  }
}

}  // namespace

[[gnu::flatten]] void find_hits(Wavefront& wave) {
  wave.paths.drain([&](PathState<Pack>& path, PackMask active) {
    const UintPack seed = wave.scene.groups.empty() ? UintPack{0U} : ray_seed(path.id, wave.bounce);
    const Hit<Pack> hit = nearest_hit(wave, path.ray, path.slot, seed, active);
    const PackMask escaped = hit.distance == kInfinity;
    if (any(escaped)) escape(wave, path, escaped);
    pass_lamps(wave, path, hit.distance);
    path.throughput = after_absorption(wave.scene, path.throughput, path.flags, hit.distance);
    if (const PackMask landed = active && !escaped; any(landed)) sort_by_material(wave, {path, hit}, landed);
  });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
