// Continues each path in a direction sampled from the BSDF, guided where there is a guiding field.
#pragma once

#include "kernel/russian_roulette.hpp"
#include "kernel/shading_point.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// A training path starts afresh at each vertex, with unit throughput and a slot of its own, so that the light which
/// each of its rays finds is known apart. Its true throughput lives on in `roulette_scale`, for Russian roulette.
inline void record_scattering(const Wavefront& wave, const ShadingPoint& at, PathState<Pack>& next,
                              const BsdfSample<Pack>& sample, Pack survival, Pack pdf_ratio, PackMask active) {
  TrainingVertex<Pack>& record = *at.record;
  const Pack cosine_pdf = dot(sample.wi, at.bsdf.normal()) * (1 / kPi);
  record.weight = select(active, next.throughput, Rgb<Pack>{});
  record.weight_if_white = select(active && sample.diffuse, cosine_pdf / (sample.pdf * survival), 0.f);
  record.bin = directional::bin_of(Side<Pack>{at.frame.geometric_normal}.to_local(next.ray.direction));
  record.pdf = cosine_pdf * pdf_ratio;
  record.pdf_ratio = pdf_ratio;
  next.roulette_scale = next.roulette_scale * max_part(next.throughput);
  next.throughput = splat(Pack{1.f});
  next.slot = scatter_slot(at.record_number, wave.samples.count);
}

/// `receiver` and `total_importance` are those that next-event estimation used here.
inline void scatter_paths(Wavefront& wave, const ShadingPoint& at, const RayCounts& counts,
                          const Receiver<Pack>& receiver, Pack total_importance) {
  const IntegratorSettings& integrator = *wave.integrator;
  const PathState<Pack>& path = at.path;
  const PackMask is_last = !(path.depth + 1U < integrator.bounces);
  const Pack rays = to_float(counts.scattered);
  at.for_each_ray(
      counts.scattered, wave.can_meet_light ? at.active : at.active && !is_last,
      [&](const SampleId<Pack>& id, PackMask active) {
        const Pack u_side =
            at.bsdf.microfacet.has_glass ? integrator.sampler.number(id, Dimension::kGlassSide, path.depth) : 0.f;
        const BsdfSample<Pack> sample = sample_bsdf(
            at.bsdf, integrator.sampler.point(id, Dimension::kScatter, path.depth), u_side, at.diffuse_sampling);
        const PackMask ends = integrator.follows_diffuse ? is_last : is_last || sample.diffuse;
        const Vec3<Pack> side = at.frame.geometric_normal * select(sample.transmitted, -1.f, 1.f);
        const Pack pdf = sample.pdf * rays / to_float(counts.shadow);
        const Pack lobe_width = select(sample.diffuse, 1.f, min(rough_rsqrt(kPi * sample.pdf), 1.f));
        PathState<Pack> next{
            .ray = {at.point.origin_toward(side), normalize(sample.wi), path.ray.time},
            .throughput = path.throughput * sample.weight / rays,
            .id = id,
            .slot = path.slot,
            .depth = path.depth + 1U,
            .flags = at.with_medium(select(ends, counts.flags | path_flag::kLast, counts.flags), sample.transmitted),
            .roulette_scale = path.roulette_scale * rays,
            .adjoint = select(sample.diffuse, adjoint_after_diffuse(path, at.learned), path.adjoint),
            .lobe_width = max(lobe_width, path.lobe_width),
            .pdf = integrator.penumbra ? pdf : select(sample.diffuse, 0.f, pdf),
            .receiver_normal = receiver.normal,
            .total_importance = total_importance,
            .cell = at.cell};
        // A bent normal can send a refracted ray back out of the side that it came from.
        active = active && (!sample.transmitted || dot(sample.wi, side) > 0.f);

        const Pack cosine_pdf = dot(sample.wi, at.bsdf.normal()) * (1 / kPi);
        const Pack pdf_ratio =
            at.diffuse_sampling.tables != nullptr ? sample.pdf / (at.bsdf.probability.diffuse * cosine_pdf) : 1.f;
        const Pack survival = survival_probability(next, at.learned, sample.diffuse, pdf_ratio);
        active = active && survival > 0.f;
        if (any(active && survival < 1.f)) {
          active = active && integrator.sampler.number(id, Dimension::kRoulette, path.depth) < survival;
          next.throughput = next.throughput / survival;
        }
        if (at.record != nullptr) record_scattering(wave, at, next, sample, survival, pdf_ratio, active);
        wave.paths.push(next, active);
      });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
