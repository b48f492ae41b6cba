// Steps 4 to 6 of the recipe: shadow rays, rays about the mirror direction, and rays about the refracted one.
#include "trace/intersect.hpp"
#include "trace/roulette.hpp"
#include "trace/scouting.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// All that is known of a pack of hits.
struct Scattering {
  const Path<Pack>& path;  ///< As it arrived.
  const SurfacePoint& point;
  const Facing<Pack>& facing;
  const Bsdf<Pack>& bsdf;
  PackMask active;
  UintPack inside;       ///< The flags of a path that runs within the material.
  UintPack region = 0U;  ///< Of the survey.
  Region<Pack> surveyed{};
};

/// How many rays leave each hit.
struct RayCounts {
  UintPack shadow, scattered;
  UintPack flags;  ///< The path's, with the splits that it has now had.
};

/// Lanes with a lobe that spreads light, as a mirror or clear glass does not.
struct Roughness {
  explicit Roughness(const Bsdf<Pack>& bsdf) : diffuse(bsdf.albedo.diffuse > 0.f) {
    if (bsdf.has_facets) gloss = bsdf.albedo.facets > 0.f && !is_sharp(bsdf.facets, PackMask{});
    if (bsdf.has_coat) gloss = gloss || (bsdf.albedo.coat > 0.f && !is_smooth(bsdf.coat.alpha));
    if (bsdf.facets.has_glass) glass = bsdf.facets.glass > 0.f;
    if (bsdf.facets.has_glass) frost = glass && !is_sharp(bsdf.facets, glass);
  }
  [[nodiscard]] PackMask spreads() const { return diffuse || gloss || frost; }

  PackMask diffuse, gloss{}, glass{}, frost{};
};

/// Gives the recipe's counts to the first surface where each applies. A hit that splits sets its odds to those counts.
RayCounts count_rays(const Recipe& recipe, UintPack flags, const Roughness& rough, Bsdf<Pack>& bsdf) {
  const auto count_once = [&](std::uint32_t rays, PackMask applies, std::uint32_t flag) {
    const UintPack count = select(applies && !has(flags, flag), rays, 1U);
    flags = select(applies, flags | flag, flags);
    return count;
  };
  const UintPack shadow = count_once(recipe.shadow_rays, rough.spreads(), path_flag::kSplitShadows);
  if (recipe.gloss_rays == 1 && recipe.transmission_rays == 1) return {shadow, 1U, flags};

  const Pack gloss = to_float(count_once(recipe.gloss_rays, rough.gloss, path_flag::kSplitGloss));
  const Pack frost = to_float(count_once(recipe.transmission_rays, rough.frost, path_flag::kSplitTransmission));
  const PackMask splits = gloss > 1.f || frost > 1.f;
  const Pack through = select(rough.glass, frost, 0.f);
  const PerLobe<Pack> counts{select(rough.diffuse, 1.f, 0.f), select(bsdf.albedo.facets > 0.f, gloss + through, 0.f),
                             select(bsdf.albedo.coat > 0.f, gloss, 0.f)};
  bsdf.odds = select_words(splits, to_odds(counts), bsdf.odds);
  if (bsdf.facets.has_glass)
    bsdf.facets.reflect_share = select(splits, gloss / (gloss + through), bsdf.facets.reflect_share);
  return {shadow, select(splits, to_uint(counts.diffuse + counts.facets + counts.coat), 1U), flags};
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
  if (!at.bsdf.facets.has_glass) return flags;
  const UintPack outside = flags & (path_flag::kAbsorbed - 1);
  return select(transmitted && !at.bsdf.facets.thin, select(at.facing.front, outside | at.inside, outside), flags);
}

/// A shadow ray that grazes a coarse mesh starts from the curved surface, or the flat faces would shadow each other.
/// Light would leak where that lies beyond the ground, so a lift that is large enough to be seen is tried first.
Vec3<Pack> shadow_origin(Wave& wave, const Scattering& at, const Vec3<Pack>& wi, PackMask active) {
  constexpr float kLeastSeenAngle = 2e-4f;
  const PackMask through = dot(wi, at.bsdf.facets.basis.z) < 0.f;
  const Vec3<Pack> foot = at.point.origin_toward(at.facing.geometric_normal * select(through, -1.f, 1.f));
  const Vec3<Pack> lift =
      at.point.lift * select(through, 0.f, saturate(2.f - 5.f * dot(wi, at.facing.geometric_normal)));

  const Vec3<Pack> sight = (foot - at.path.ray.origin) * kLeastSeenAngle;
  const PackMask seen = active && at.path.pdf == kInfinity && dot(lift, lift) > dot(sight, sight);
  if (!any(seen)) return foot + lift;
  const ShadowRay<Pack> way{
      {foot, normalize(lift), at.path.ray.time}, length(lift), {}, at.path.slot, at.path.id.index};
  return select(seen && !is_unblocked(wave, way, seen), foot, foot + lift);
}

/// Each lobe is weighed against the light by its own density (Veach 1997, chapter 9).
void aim_at_lights(Wave& wave, const Scattering& at, const RayCounts& counts, const Receiver<Pack>& receiver,
                   const RootScores& scores, PackMask wanted) {
  const Pack share = 1.f / to_float(counts.shadow);
  const Pack rivals = to_float(counts.scattered) * share;
  for_each_ray(at, counts.shadow, wanted, [&](const SampleId<Pack>& id, PackMask active) {
    const IncomingLight incoming = sample_light(wave, receiver, scores, id, at.path.ray.time);
    const PerLobe<LobeEval<Pack>> lobes = eval_bsdf(at.bsdf, incoming.wi);
    const auto weighed = [&](const LobeEval<Pack>& lobe) {
      return lobe.value * power_heuristic(incoming.pdf, lobe.pdf * rivals);
    };
    Rgb<Pack> response = wave.recipe->penumbra ? weighed(lobes.diffuse) : lobes.diffuse.value;
    if (at.bsdf.has_facets) response += weighed(lobes.facets);
    if (at.bsdf.has_coat) response += weighed(lobes.coat);

    const UintPack flags = with_medium(at, at.path.flags, dot(incoming.wi, at.bsdf.facets.basis.z) < 0.f);
    const Rgb<Pack> arriving = after_absorption(wave.scene, incoming.light, flags, incoming.distance);
    const Rgb<Pack> light = response * arriving * share;
    const ShadowRay<Pack> ray = shadow_ray(wave, shadow_origin(wave, at, incoming.wi, active), incoming.target,
                                           at.path.ray.time, at.path.throughput * light, at.path.slot, id);
    if (wave.findings != nullptr) {
      const Pack guess = scores.total() / light_factor(wave, at.region, incoming.root);
      return cast_and_note(wave, ray, {at.region, incoming.root, mean(light), guess}, active);
    }
    cast_shadow_ray(wave, ray, active);
    if (wave.shadow_rays.size() >= 2 * kWaveSize) add_unblocked_light(wave);
  });
}

void scatter_rays(Wave& wave, const Scattering& at, const RayCounts& counts, const Receiver<Pack>& receiver,
                  Pack total_importance) {
  const Recipe& recipe = *wave.recipe;
  const bool is_last = wave.bounce + 1 >= recipe.bounces;
  if (is_last && !wave.can_meet_light) return;

  const Pack rays = to_float(counts.scattered);
  for_each_ray(at, counts.scattered, at.active, [&](const SampleId<Pack>& id, PackMask active) {
    const Pack u_side = at.bsdf.facets.has_glass ? recipe.pattern.number(id, Dimension::kSide, wave.bounce) : 0.f;
    const BsdfSample<Pack> sample =
        sample_bsdf(at.bsdf, recipe.pattern.point(id, Dimension::kScatter, wave.bounce), u_side);

    UintPack flags = is_last ? counts.flags | path_flag::kLast : counts.flags;
    if (!recipe.follows_diffuse) flags = select(sample.diffuse, flags | path_flag::kLast, flags);
    const Vec3<Pack> side = at.facing.geometric_normal * select(sample.transmitted, -1.f, 1.f);
    const Pack pdf = sample.pdf * rays / to_float(counts.shadow);

    Path<Pack> next{.ray = {at.point.origin_toward(side), normalize(sample.wi), at.path.ray.time},
                    .throughput = at.path.throughput * sample.weight / rays,
                    .id = id,
                    .slot = at.path.slot,
                    .flags = with_medium(at, flags, sample.transmitted),
                    .siblings = at.path.siblings * rays,
                    .worth = select(sample.diffuse, worth_from(at.path, at.surveyed), at.path.worth),
                    .pdf = recipe.penumbra ? pdf : select(sample.diffuse, 0.f, pdf),
                    .receiver_normal = receiver.normal,
                    .total_importance = total_importance,
                    .region = at.region};
    // A bent normal can send a refracted ray back out of the side that it came from.
    active = active && (!sample.transmitted || dot(sample.wi, side) > 0.f);
    const Pack cosine_pdf = dot(sample.wi, at.bsdf.facets.basis.z) * (1 / kPi);
    const Pack lean = at.bsdf.has_compass ? sample.pdf / (at.bsdf.odds.diffuse * cosine_pdf) : 1.f;
    active = play_roulette(wave, next, at.surveyed, sample.diffuse, lean) && active;
    if (wave.findings != nullptr && recipe.survey != nullptr) {
      note_flights(wave, at.bsdf.compass, next, cosine_pdf, lean, active && sample.diffuse);
    }
    wave.paths.push(next, active);
  });
}

/// Returns the path's flags afterward.
UintPack record_guides(Wave& wave, const Scattering& at, const Substrate<Pack>& substrate, const Roughness& rough) {
  const Bsdf<Pack>& bsdf = at.bsdf;
  const PackMask mostly_clear =
      !rough.spreads() || (bsdf.albedo.diffuse < 0.01f && substrate.roughness < 0.1f && bsdf.albedo.facets > 0.3f);
  const PackMask found = has(at.path.flags, path_flag::kSeeksGuides) && !mostly_clear;
  const Rgb<Pack> albedo = bsdf.has_sheen ? substrate.color + bsdf.sheen * 0.3f : substrate.color;
  wave.add_guides(at.path, albedo + substrate.emission, bsdf.facets.basis.z, at.active && found);
  return select(found, at.path.flags ^ path_flag::kSeeksGuides, at.path.flags);
}

/// Looks up the region of each hit, and hands its compass to the diffuse lobe.
void consult(const Survey& survey, Scattering& at, Bsdf<Pack>& bsdf) {
  const Side<Pack> side{at.facing.geometric_normal};
  at.region = gather(survey.region_of_voxel.data(), survey.grid.voxel(at.point.position, side));
  at.surveyed = gather(survey.regions.data(), at.region);
  bsdf.compass = {survey.compasses.data(), at.region, side, at.surveyed.compass_share};
  bsdf.has_compass = any(at.surveyed.compass_share > 0.f && bsdf.odds.diffuse > 0.f);
}

void shade(Wave& wave, const Arrival<Pack>& arrival, PackMask active) {
  const CompiledScene& scene = wave.scene;
  const Path<Pack>& path = arrival.path;
  const Surface<Pack> surface = gather(scene.surfaces.data(), arrival.hit.surface);
  const SurfacePoint point = point_at_hit(scene, surface, path.ray, arrival.hit);
  const MaterialPoint material = material_at(scene, surface, point);
  const Substrate<Pack>& substrate = material.substrate;
  wave.add_cost(path.slot, 1, active);

  if (const PackMask glows = active && has(surface.flags, surface_flag::kGlows); any(glows)) {
    wave.add_light(path.slot, path.throughput * light_from_surface(wave, path, point, substrate), glows);
  }

  const Facing<Pack> facing = face(point, -path.ray.direction);
  Bsdf<Pack> bsdf = make_bsdf(wave.shading, substrate, material.has_finish ? &material.finish : nullptr, facing);
  const Roughness rough{bsdf};
  const UintPack medium = surface.material << path_flag::kMediumShift | path_flag::kAbsorbed;
  Scattering at{path, point, facing, bsdf, active, select(has(substrate.flags, material_flag::kAbsorbs), medium, 0U)};
  const UintPack flags = wave.samples.guides.empty() ? path.flags : record_guides(wave, at, substrate, rough);
  at.active = active && !has(flags, path_flag::kLast) && !has(substrate.flags, material_flag::kUnlit);
  if (wave.recipe->bounces == 0) return;

  if (wave.recipe->survey != nullptr) {
    consult(*wave.recipe->survey, at, bsdf);
  } else if (wave.findings != nullptr) {
    note_landings(wave, path, point.position, facing.geometric_normal, at.active && rough.spreads());
  }

  const RayCounts counts = count_rays(*wave.recipe, flags, rough, bsdf);
  const Receiver<Pack> receiver{point.position, select(rough.glass, Vec3<Pack>{}, bsdf.facets.basis.z)};
  Pack total_importance = 0.f;
  if (const PackMask wanted = at.active && rough.spreads(); any(wanted)) {
    const RootScores scores{wave, receiver, at.region};
    total_importance = scores.total();
    aim_at_lights(wave, at, counts, receiver, scores, wanted && total_importance > 0.f);
  }

  scatter_rays(wave, at, counts, receiver, total_importance);
}

}  // namespace

[[gnu::flatten]] void shade_hits(Wave& wave) {
  for (Queue<Arrival>& of_one_kind : wave.arrivals) {
    of_one_kind.drain([&](const Arrival<Pack>& arrival, PackMask active) { shade(wave, arrival, active); });
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
