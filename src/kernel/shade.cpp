// Steps 4 to 6 of the recipe: shadow rays, rays about the mirror direction, and rays about the refracted one.
#include "kernel/guiding_samples.hpp"
#include "kernel/intersect.hpp"
#include "kernel/russian_roulette.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// All that is known of a pack of hits.
struct Scattering {
  const PathState<Pack>& path;  ///< As it arrived.
  const SurfacePoint& point;
  const ShadingFrame<Pack>& frame;
  const Bsdf<Pack>& bsdf;
  PackMask active;
  UintPack inside;     ///< The flags of a path that runs within the material.
  UintPack cell = 0U;  ///< Of the survey.
  GuidingCell<Pack> surveyed{};
};

/// How many rays leave each hit.
struct RayCounts {
  UintPack shadow, scattered;
  UintPack flags;  ///< The path's, with the splits that it has now had.
};

/// Lanes with a lobe that spreads light, as a mirror or clear glass does not.
struct Roughness {
  explicit Roughness(const Bsdf<Pack>& bsdf) : diffuse(bsdf.albedo.diffuse > 0.f) {
    if (bsdf.has_microfacet) gloss = bsdf.albedo.microfacet > 0.f && !is_delta(bsdf.microfacet, PackMask{});
    if (bsdf.has_coat) gloss = gloss || (bsdf.albedo.coat > 0.f && !is_smooth(bsdf.coat.alpha));
    if (bsdf.microfacet.has_glass) glass = bsdf.microfacet.glass > 0.f;
    if (bsdf.microfacet.has_glass) frost = glass && !is_delta(bsdf.microfacet, glass);
  }
  [[nodiscard]] PackMask spreads() const { return diffuse || gloss || frost; }

  PackMask diffuse, gloss{}, glass{}, frost{};
};

/// Gives the recipe's counts to the first surface where each applies. A hit that splits sets its odds to those counts.
RayCounts count_rays(const IntegratorSettings& integrator, UintPack flags, const Roughness& rough, Bsdf<Pack>& bsdf) {
  const auto count_once = [&](std::uint32_t rays, PackMask applies, std::uint32_t flag) {
    const UintPack count = select(applies && !has(flags, flag), rays, 1U);
    flags = select(applies, flags | flag, flags);
    return count;
  };
  const UintPack shadow = count_once(integrator.shadow_rays, rough.spreads(), path_flag::kSplitShadows);
  if (integrator.gloss_rays == 1 && integrator.transmission_rays == 1) return {shadow, 1U, flags};

  const Pack gloss = to_float(count_once(integrator.gloss_rays, rough.gloss, path_flag::kSplitGloss));
  const Pack frost = to_float(count_once(integrator.transmission_rays, rough.frost, path_flag::kSplitTransmission));
  const PackMask splits = gloss > 1.f || frost > 1.f;
  const Pack through = select(rough.glass, frost, 0.f);
  const PerLobe<Pack> counts{select(rough.diffuse, 1.f, 0.f),
                             select(bsdf.albedo.microfacet > 0.f, gloss + through, 0.f),
                             select(bsdf.albedo.coat > 0.f, gloss, 0.f)};
  bsdf.probability = select_words(splits, to_probabilities(counts), bsdf.probability);
  if (bsdf.microfacet.has_glass)
    bsdf.microfacet.reflect_probability =
        select(splits, gloss / (gloss + through), bsdf.microfacet.reflect_probability);
  return {shadow, select(splits, to_uint(counts.diffuse + counts.microfacet + counts.coat), 1U), flags};
}

/// Calls `visit(id, wanted)` once for each ray of the lane that has the most.
template <class Visit>
void for_each_ray(const Scattering& at, UintPack rays, PackMask wanted, Visit visit) {
  for (std::uint32_t ray = 0; any(wanted); wanted = wanted && UintPack{++ray} < rays) {
    visit(at.path.id.split(select(wanted, ray, 0U), rays), wanted);
  }
}

/// `flags`, with the medium that a ray leaving the surface runs in.
UintPack with_medium(const Scattering& at, UintPack flags, PackMask transmitted) {
  if (!at.bsdf.microfacet.has_glass) return flags;
  const UintPack outside = flags & (path_flag::kAbsorbed - 1);
  return select(transmitted && !at.bsdf.microfacet.thin, select(at.frame.front, outside | at.inside, outside), flags);
}

/// A shadow ray that grazes a coarse mesh starts from the curved surface, or the flat faces would shadow each other.
/// Light would leak where that lies beyond the ground, so a lift that is large enough to be seen is tried first.
Vec3<Pack> shadow_origin(Wavefront& wave, const Scattering& at, const Vec3<Pack>& wi, PackMask active) {
  constexpr float kLeastSeenAngle = 2e-4f;
  const PackMask through = dot(wi, at.bsdf.microfacet.basis.z) < 0.f;
  const Vec3<Pack> foot = at.point.origin_toward(at.frame.geometric_normal * select(through, -1.f, 1.f));
  const Vec3<Pack> lift =
      at.point.lift * select(through, 0.f, saturate(2.f - 5.f * dot(wi, at.frame.geometric_normal)));

  const Vec3<Pack> sight = (foot - at.path.ray.origin) * kLeastSeenAngle;
  const PackMask seen = active && at.path.pdf == kInfinity && dot(lift, lift) > dot(sight, sight);
  if (!any(seen)) return foot + lift;
  const ShadowRay<Pack> way{
      {foot, normalize(lift), at.path.ray.time}, length(lift), {}, at.path.slot, at.path.id.index};
  return select(seen && !is_unblocked(wave, way, seen), foot, foot + lift);
}

/// Each lobe is weighed against the light by its own density (Veach 1997, chapter 9).
void aim_at_lights(Wavefront& wave, const Scattering& at, const RayCounts& counts, const Receiver<Pack>& receiver,
                   const RootScores& scores, PackMask wanted) {
  const Pack share = 1.f / to_float(counts.shadow);
  const Pack rivals = to_float(counts.scattered) * share;
  for_each_ray(at, counts.shadow, wanted, [&](const SampleId<Pack>& id, PackMask active) {
    const IncomingLight incoming = sample_light(wave, receiver, scores, id, at.path.ray.time);
    const PerLobe<LobeEval<Pack>> lobes = eval_bsdf(at.bsdf, incoming.wi);
    const auto weighed = [&](const LobeEval<Pack>& lobe) {
      return lobe.value * power_heuristic(incoming.pdf, lobe.pdf * rivals);
    };
    Rgb<Pack> response = wave.integrator->penumbra ? weighed(lobes.diffuse) : lobes.diffuse.value;
    if (at.bsdf.has_microfacet) response += weighed(lobes.microfacet);
    if (at.bsdf.has_coat) response += weighed(lobes.coat);

    const UintPack flags = with_medium(at, at.path.flags, dot(incoming.wi, at.bsdf.microfacet.basis.z) < 0.f);
    const Rgb<Pack> arriving = after_absorption(wave.scene, incoming.light, flags, incoming.distance);
    const Rgb<Pack> light = response * arriving * share;
    const ShadowRay<Pack> ray = shadow_ray(wave, shadow_origin(wave, at, incoming.wi, active), incoming.target,
                                           at.path.ray.time, at.path.throughput * light, at.path.slot, id);
    if (wave.training != nullptr) {
      const Pack guess = scores.total() / light_factor(wave, at.cell, incoming.root);
      return cast_and_note(wave, ray, {at.cell, incoming.root, mean(light), guess}, active);
    }
    cast_shadow_ray(wave, ray, active);
    if (wave.shadow_rays.size() >= 2 * kWavefrontSize) add_unblocked_light(wave);
  });
}

void scatter_rays(Wavefront& wave, const Scattering& at, const RayCounts& counts, const Receiver<Pack>& receiver,
                  Pack total_importance) {
  const IntegratorSettings& integrator = *wave.integrator;
  const bool is_last = wave.bounce + 1 >= integrator.bounces;
  if (is_last && !wave.can_meet_light) return;

  const Pack rays = to_float(counts.scattered);
  for_each_ray(at, counts.scattered, at.active, [&](const SampleId<Pack>& id, PackMask active) {
    const Pack u_side =
        at.bsdf.microfacet.has_glass ? integrator.sampler.number(id, Dimension::kSide, wave.bounce) : 0.f;
    const BsdfSample<Pack> sample =
        sample_bsdf(at.bsdf, integrator.sampler.point(id, Dimension::kScatter, wave.bounce), u_side);

    UintPack flags = is_last ? counts.flags | path_flag::kLast : counts.flags;
    if (!integrator.follows_diffuse) flags = select(sample.diffuse, flags | path_flag::kLast, flags);
    const Vec3<Pack> side = at.frame.geometric_normal * select(sample.transmitted, -1.f, 1.f);
    const Pack pdf = sample.pdf * rays / to_float(counts.shadow);

    PathState<Pack> next{.ray = {at.point.origin_toward(side), normalize(sample.wi), at.path.ray.time},
                         .throughput = at.path.throughput * sample.weight / rays,
                         .id = id,
                         .slot = at.path.slot,
                         .flags = with_medium(at, flags, sample.transmitted),
                         .siblings = at.path.siblings * rays,
                         .worth = select(sample.diffuse, worth_from(at.path, at.surveyed), at.path.worth),
                         .pdf = integrator.penumbra ? pdf : select(sample.diffuse, 0.f, pdf),
                         .receiver_normal = receiver.normal,
                         .total_importance = total_importance,
                         .cell = at.cell};
    // A bent normal can send a refracted ray back out of the side that it came from.
    active = active && (!sample.transmitted || dot(sample.wi, side) > 0.f);
    const Pack cosine_pdf = dot(sample.wi, at.bsdf.microfacet.basis.z) * (1 / kPi);
    const Pack lean = at.bsdf.is_guided ? sample.pdf / (at.bsdf.probability.diffuse * cosine_pdf) : 1.f;
    active = play_roulette(wave, next, at.surveyed, sample.diffuse, lean) && active;
    if (wave.training != nullptr && integrator.field != nullptr) {
      note_flights(wave, at.bsdf.directional, next, cosine_pdf, lean, active && sample.diffuse);
    }
    wave.paths.push(next, active);
  });
}

/// Returns the path's flags afterward.
UintPack record_guides(Wavefront& wave, const Scattering& at, const BaseParameters<Pack>& base,
                       const Roughness& rough) {
  const Bsdf<Pack>& bsdf = at.bsdf;
  const PackMask mostly_clear =
      !rough.spreads() || (bsdf.albedo.diffuse < 0.01f && base.roughness < 0.1f && bsdf.albedo.microfacet > 0.3f);
  const PackMask found = has(at.path.flags, path_flag::kSeeksFeatures) && !mostly_clear;
  const Rgb<Pack> albedo = bsdf.has_sheen ? base.color + bsdf.sheen * 0.3f : base.color;
  wave.add_features(at.path, albedo + base.emission, bsdf.microfacet.basis.z, at.active && found);
  return select(found, at.path.flags ^ path_flag::kSeeksFeatures, at.path.flags);
}

/// Looks up the region of each hit, and hands its compass to the diffuse lobe.
void consult(const GuidingField& field, Scattering& at, Bsdf<Pack>& bsdf) {
  const Side<Pack> side{at.frame.geometric_normal};
  at.cell = gather(field.cell_of_voxel.data(), field.grid.voxel(at.point.position, side));
  at.surveyed = gather(field.cells.data(), at.cell);
  bsdf.directional = {field.distributions.data(), at.cell, side, at.surveyed.guided_fraction};
  bsdf.is_guided = any(at.surveyed.guided_fraction > 0.f && bsdf.probability.diffuse > 0.f);
}

void shade(Wavefront& wave, const PathHit<Pack>& arrival, PackMask active) {
  const CompiledScene& scene = wave.scene;
  const PathState<Pack>& path = arrival.path;
  const Surface<Pack> surface = gather(scene.surfaces.data(), arrival.hit.surface);
  const SurfacePoint point = point_at_hit(scene, surface, path.ray, arrival.hit);
  const MaterialPoint material = material_at(scene, surface, point);
  const BaseParameters<Pack>& base = material.base;
  wave.add_cost(path.slot, 1, active);

  if (const PackMask emissive_meshes = active && has(surface.flags, surface_flag::kEmissive); any(emissive_meshes)) {
    wave.add_light(path.slot, path.throughput * light_from_surface(wave, path, point, base), emissive_meshes);
  }

  const ShadingFrame<Pack> frame = face(point, -path.ray.direction);
  Bsdf<Pack> bsdf = make_bsdf(wave.shading, base, material.has_layers ? &material.layers : nullptr, frame);
  const Roughness rough{bsdf};
  const UintPack medium = surface.material << path_flag::kMediumShift | path_flag::kAbsorbed;
  Scattering at{path, point, frame, bsdf, active, select(has(base.flags, material_flag::kAbsorbs), medium, 0U)};
  const UintPack flags = wave.samples.features.empty() ? path.flags : record_guides(wave, at, base, rough);
  at.active = active && !has(flags, path_flag::kLast) && !has(base.flags, material_flag::kUnlit);
  if (wave.integrator->bounces == 0) return;

  if (wave.integrator->field != nullptr) {
    consult(*wave.integrator->field, at, bsdf);
  } else if (wave.training != nullptr) {
    note_landings(wave, path, point.position, frame.geometric_normal, at.active && rough.spreads());
  }

  const RayCounts counts = count_rays(*wave.integrator, flags, rough, bsdf);
  const Receiver<Pack> receiver{point.position, select(rough.glass, Vec3<Pack>{}, bsdf.microfacet.basis.z)};
  Pack total_importance = 0.f;
  if (const PackMask wanted = at.active && rough.spreads(); any(wanted)) {
    const RootScores scores{wave, receiver, at.cell};
    total_importance = scores.total();
    aim_at_lights(wave, at, counts, receiver, scores, wanted && total_importance > 0.f);
  }

  scatter_rays(wave, at, counts, receiver, total_importance);
}

}  // namespace

[[gnu::flatten]] void shade_hits(Wavefront& wave) {
  for (Queue<PathHit>& of_one_kind : wave.arrivals) {
    of_one_kind.drain([&](const PathHit<Pack>& arrival, PackMask active) { shade(wave, arrival, active); });
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
