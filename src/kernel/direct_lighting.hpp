// Next-event estimation: sample a point on a light, weigh it against BSDF sampling by MIS, and queue a shadow ray.
#pragma once

#include "kernel/lighting.hpp"
#include "kernel/shading_point.hpp"
#include "kernel/shadow_rays.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// A shadow ray that grazes a coarse mesh starts from the curved surface, or the flat faces would shadow each other.
/// Light would leak where that lies beyond the ground, so an offset that is large enough to be seen is traced first.
inline Vec3<Pack> shadow_origin(Wavefront& wave, const ShadingPoint& at, const Vec3<Pack>& wi, PackMask active) {
  constexpr float kMinVisibleAngle = 2e-4f;
  const PackMask through = dot(wi, at.bsdf.normal()) < 0.f;
  const Vec3<Pack> foot = at.point.origin_toward(at.frame.geometric_normal * select(through, -1.f, 1.f));
  const Pack grazing = saturate(2.f - 5.f * dot(wi, at.frame.geometric_normal));
  const Vec3<Pack> offset = at.point.terminator_offset * select(through, 0.f, grazing);
  const Vec3<Pack> visible = (foot - at.path.ray.origin) * kMinVisibleAngle;
  const PackMask is_seen = active && at.path.pdf == kInfinity && dot(offset, offset) > dot(visible, visible);
  if (!any(is_seen)) return foot + offset;
  const Pack height = length(offset);
  const Hit<Pack> hit = wave.intersect_now({foot, offset / height, at.path.ray.time}, height, at.path.id.index, is_seen,
                                           Coherence::kIncoherent);
  return select(is_seen && hit.t < height, foot, foot + offset);
}

/// A scattered ray carries only the lobe that it was drawn from, so each lobe has an MIS weight of its own.
inline void sample_direct_light(Wavefront& wave, const ShadingPoint& at, const RayCounts& counts,
                                const Receiver<Pack>& receiver, const RootImportances& importances, PackMask wanted) {
  const PathState<Pack>& path = at.path;
  const Pack fraction = 1.f / to_float(counts.shadow);
  const Pack scattered_per_shadow_ray = to_float(counts.scattered) * fraction;
  at.for_each_ray(counts.shadow, wanted, [&](const SampleId<Pack>& id, PackMask active) {
    const IncomingLight incoming = sample_light(wave, receiver, importances, id, path.depth, path.ray.time);
    const PerLobe<LobeEval<Pack>> lobes = eval_bsdf(at.bsdf, incoming.wi, at.diffuse_sampling);
    const auto mis_weight = [&](const LobeEval<Pack>& lobe) {
      return power_heuristic(incoming.pdf, lobe.pdf * scattered_per_shadow_ray);
    };
    const Pack diffuse_weight = wave.integrator->penumbra ? mis_weight(lobes.diffuse) : 1.f;
    Rgb<Pack> response = lobes.diffuse.value * diffuse_weight;
    if (at.bsdf.has_microfacet) response += lobes.microfacet.value * mis_weight(lobes.microfacet);
    if (at.bsdf.has_coat) response += lobes.coat.value * mis_weight(lobes.coat);

    const Pack cosine = dot(incoming.wi, at.bsdf.normal());
    const Rgb<Pack> arriving =
        after_absorption(wave.scene, incoming.light, at.with_medium(path.flags, cosine < 0.f), incoming.distance);
    Rgb<Pack> light = path.throughput * response * arriving * fraction;
    UintPack slot = path.slot;
    if (at.record != nullptr) {
      at.record->direct = select(active, light, Rgb<Pack>{});
      at.record->direct_if_white = select(active, arriving * (diffuse_weight * max(cosine, 0.f) / kPi), Rgb<Pack>{});
      at.record->light_estimate = select(active, importances.total() / light_factor(wave, at.cell, incoming.root), 0.f);
      at.record->root = incoming.root;
      light = splat(select(max_part(light) > 0.f, 1.f, 0.f));
      slot = shadow_slot(at.record_number, wave.samples.count);
    }
    queue_shadow_ray(wave, path, id, shadow_origin(wave, at, incoming.wi, active), incoming.target, light, slot,
                     active);
    if (wave.shadow_rays.size() >= 2 * kWavefrontSize) trace_shadow_rays(wave);
  });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
