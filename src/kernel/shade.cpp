// Shades hits: their emission, then direct light, then the rays that go on.
#include "kernel/direct_lighting.hpp"
#include "kernel/scattering.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// Gives the denoiser the first surface on each path that is not a mirror or clear glass. Returns the path's new flags.
UintPack record_features(Wavefront& wave, const ShadingPoint& at, const BaseParameters<Pack>& base,
                         const LobeKinds& lobes) {
  const PackMask seeks = has(at.path.flags, path_flag::kSeeksFeatures);
  if (!any(seeks)) return at.path.flags;
  const Bsdf<Pack>& bsdf = at.bsdf;
  const PackMask is_nearly_a_mirror =
      bsdf.albedo.diffuse < 0.01f && base.roughness < 0.1f && bsdf.albedo.microfacet > 0.3f;
  const PackMask found = seeks && lobes.any_rough() && !is_nearly_a_mirror;
  constexpr float kTypicalSheenAlbedo = 0.3f;
  const Rgb<Pack> albedo = bsdf.has_sheen ? base.color + bsdf.sheen * kTypicalSheenAlbedo : base.color;
  wave.add_features(at.path, albedo + base.emission, bsdf.normal(), at.active && found);
  return select(found, at.path.flags ^ path_flag::kSeeksFeatures, at.path.flags);
}

void look_up_guiding(const GuidingField& field, ShadingPoint& at) {
  const Side<Pack> side{at.frame.geometric_normal};
  at.cell = gather(field.cell_of_voxel.data(), field.grid.voxel(at.point.position, side));
  at.learned = gather(field.cells.data(), at.cell);
  if (!any(at.learned.guided_fraction > 0.f && at.bsdf.probability.diffuse > 0.f)) return;
  at.diffuse_sampling = {field.distributions.data(), at.cell, side, at.learned.guided_fraction};
}

/// Numbers the active lanes' training vertices, and makes room for them and their slots.
[[gnu::noinline]] UintPack number_training_vertices(Wavefront& wave, PackMask active) {
  PerLane<std::uint32_t> numbers{};
  auto next = static_cast<std::uint32_t>(wave.training_vertices.size());
  for_each_lane(active, [&](int lane) { numbers[lane] = next++; });
  wave.training_vertices.resize(next);
  wave.samples.color.resize(scatter_slot(next, wave.samples.count));
  return load(numbers.data());
}

[[gnu::noinline]] void store_training_vertices(Wavefront& wave, const ShadingPoint& at, const LobeKinds& lobes,
                                               UintPack surface_flags) {
  TrainingVertex<Pack>& record = *at.record;
  record.position = at.point.origin_toward(at.frame.geometric_normal);
  record.normal = at.frame.geometric_normal;
  record.time = at.path.ray.time;
  record.throughput = at.path.roulette_scale;
  record.depth = at.path.depth;
  record.previous_slot = at.path.slot;
  record.cell = at.cell;
  record.is_rough = select(lobes.any_rough(), 1.f, 0.f);
  record.is_lambertian = select(lobes.diffuse && has(surface_flags, surface_flag::kLambertianBase), 1.f, 0.f);

  TrainingVertex<float> unused{};
  PerLane<TrainingVertex<float>*> rows;
  rows.fill(&unused);
  const PerLane<std::uint32_t> numbers = lanes_of(at.record_number);
  for_each_lane(at.active, [&](int lane) { rows[lane] = &wave.training_vertices[numbers[lane]]; });
  scatter(record, rows);
}

void shade(Wavefront& wave, const PathHit<Pack>& hit, PackMask active) {
  const SceneView& scene = wave.scene;
  const IntegratorSettings& integrator = *wave.integrator;
  const PathState<Pack>& path = hit.path;
  const Surface<Pack> surface = gather(scene.surfaces, hit.hit.surface);
  const SurfacePoint point = point_at_hit(scene, surface, path.ray, hit.hit);
  const MaterialPoint material = material_at(scene, surface, point);
  const BaseParameters<Pack>& base = material.base;
  wave.add_cost(path.slot, surface.flags, active);
  if (const PackMask emits = active && has(surface.flags, surface_flag::kEmissive); any(emits)) {
    wave.add_light(path.slot, path.throughput * surface_emission(wave, path, point, base), emits);
  }

  const ShadingFrame<Pack> frame = shading_frame(point, -path.ray.direction);
  Bsdf<Pack> bsdf = make_bsdf(wave.shading, base, material.has_layers ? &material.layers : nullptr, frame);
  if (const PackMask is_cached = has(path.flags, path_flag::kDiffuseIsCached); any(is_cached))
    remove_diffuse(bsdf, is_cached);
  const LobeKinds lobes{bsdf};
  const UintPack medium = surface.material << path_flag::kMediumShift | path_flag::kInMedium;
  ShadingPoint at{path, point, frame, bsdf, active, select(has(base.flags, material_flag::kAbsorbs), medium, 0U)};
  const UintPack flags = record_features(wave, at, base, lobes) & ~path_flag::kDiffuseIsCached;
  at.active = active && !has(flags, path_flag::kLast) && !has(base.flags, material_flag::kUnlit);
  if (integrator.bounces == 0) return;

  if (integrator.learned.field != nullptr) look_up_guiding(*integrator.learned.field, at);
  TrainingVertex<Pack> record;
  if (wave.is_training) {
    record = {};
    at.record = &record;
    at.record_number = number_training_vertices(wave, at.active);
  }

  const RayCounts counts = count_rays(integrator, flags, lobes, bsdf);
  const Receiver<Pack> receiver{point.position, select(lobes.transmission, Vec3<Pack>{}, bsdf.normal())};
  Pack total_importance = 0.f;
  if (const PackMask wanted = at.active && lobes.any_rough(); any(wanted)) {
    const RootImportances importances{wave, receiver, at.cell};
    total_importance = importances.total();
    sample_direct_light(wave, at, counts, receiver, importances, wanted && total_importance > 0.f);
  }
  scatter_paths(wave, at, counts, receiver, total_importance);
  if (wave.is_training) store_training_vertices(wave, at, lobes, surface.flags);
}

}  // namespace

[[gnu::flatten]] void shade_hits(Wavefront& wave) {
  for (Queue<PathHit>& of_one_kind : wave.hits) {
    of_one_kind.drain([&](const PathHit<Pack>& hit, PackMask active) { shade(wave, hit, active); });
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
