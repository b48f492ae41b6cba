// What next-event estimation and scattering both need to know about a pack of hits.
#pragma once

#include "kernel/surface.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

struct ShadingPoint {
  const PathState<Pack>& path;  ///< As it arrived.
  const SurfacePoint& point;
  const ShadingFrame<Pack>& frame;
  const Bsdf<Pack>& bsdf;
  PackMask active;
  UintPack inside_flags;  ///< The medium bits of a path that runs within the material.

  UintPack cell = 0U;  ///< Of the guiding field.
  GuidingCell<Pack> learned{};
  GuidedSampling<Pack> diffuse_sampling{};

  TrainingVertex<Pack>* record = nullptr;  ///< Filled in if the paths are training paths.
  UintPack record_number = 0U;

  /// `flags`, with the medium that a ray leaving the surface runs in.
  [[nodiscard]] UintPack with_medium(UintPack flags, PackMask transmitted) const {
    if (!bsdf.microfacet.has_glass) return flags;
    const UintPack outside = flags & (path_flag::kInMedium - 1);
    return select(transmitted && !bsdf.microfacet.thin, select(frame.front, outside | inside_flags, outside), flags);
  }

  /// Calls `visit(id, wanted)` once for each ray of the lane that has the most.
  template <class Visit>
  void for_each_ray(UintPack rays, PackMask wanted, Visit visit) const {
    for (std::uint32_t ray = 0; any(wanted); wanted = wanted && UintPack{++ray} < rays) {
      visit(path.id.split(select(wanted, ray, 0U), rays), wanted);
    }
  }
};

/// The lanes that have each kind of lobe. A delta lobe, as of a mirror or clear glass, is not rough.
struct LobeKinds {
  explicit LobeKinds(const Bsdf<Pack>& bsdf) : diffuse(bsdf.albedo.diffuse > 0.f) {
    if (bsdf.has_microfacet) rough_reflection = bsdf.albedo.microfacet > 0.f && !is_delta(bsdf.microfacet, PackMask{});
    if (bsdf.has_coat) rough_reflection = rough_reflection || (bsdf.albedo.coat > 0.f && !is_smooth(bsdf.coat.alpha));
    if (!bsdf.microfacet.has_glass) return;
    transmission = bsdf.microfacet.glass > 0.f;
    rough_transmission = transmission && !is_delta(bsdf.microfacet, transmission);
  }

  [[nodiscard]] PackMask any_rough() const { return diffuse || rough_reflection || rough_transmission; }

  PackMask diffuse, rough_reflection{}, transmission{}, rough_transmission{};
};

/// How many rays leave each hit.
struct RayCounts {
  UintPack shadow, scattered;
  UintPack flags;  ///< The path's, with the splits that it has now had.
};

/// Splitting: gives the integrator's counts to the first surface where each applies. A hit that splits picks its lobes
/// in proportion to those counts.
inline RayCounts count_rays(const IntegratorSettings& integrator, UintPack flags, const LobeKinds& lobes,
                            Bsdf<Pack>& bsdf) {
  const auto count_once = [&](std::uint32_t rays, PackMask applies, std::uint32_t flag) {
    const UintPack count = select(applies && !has(flags, flag), rays, 1U);
    flags = select(applies, flags | flag, flags);
    return count;
  };
  const UintPack shadow = count_once(integrator.shadow_rays, lobes.any_rough(), path_flag::kSplitShadows);
  if (integrator.gloss_rays == 1 && integrator.transmission_rays == 1) return {shadow, 1U, flags};

  const Pack reflected = to_float(count_once(integrator.gloss_rays, lobes.rough_reflection, path_flag::kSplitGloss));
  const Pack refracted =
      to_float(count_once(integrator.transmission_rays, lobes.rough_transmission, path_flag::kSplitTransmission));
  const PackMask splits = reflected > 1.f || refracted > 1.f;
  const Pack through = select(lobes.transmission, refracted, 0.f);
  const PerLobe<Pack> counts{select(lobes.diffuse, 1.f, 0.f),
                             select(bsdf.albedo.microfacet > 0.f, reflected + through, 0.f),
                             select(bsdf.albedo.coat > 0.f, reflected, 0.f)};
  bsdf.probability = select_words(splits, to_probabilities(counts), bsdf.probability);
  if (bsdf.microfacet.has_glass) {
    bsdf.microfacet.reflect_probability =
        select(splits, reflected / (reflected + through), bsdf.microfacet.reflect_probability);
  }
  return {shadow, select(splits, to_uint(counts.diffuse + counts.microfacet + counts.coat), 1U), flags};
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
