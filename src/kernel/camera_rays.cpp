// Starts paths at the camera: a place in the pixel, a time, and a point on the lens.
#include "kernel/wavefront.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// Along the camera's axis, to what the pixel's central ray meets.
Pack central_depth(Wavefront& wave, const Affine<Pack>& pose, const Vec2<Pack>& centre, Pack time,
                   const SampleId<Pack>& id, PackMask active) {
  const Sightline<Pack> line = central_sightline(wave.scene.camera, centre);
  return wave.intersect_now(to_ray(pose, line, time), kInfinity, ray_seed(id, 0U), active, Coherence::kCoherent).t /
         length(line.step);
}

Vec2<Pack> place_in_pixel(const IntegratorSettings& integrator, const Vec2<Pack>& centre, const SampleId<Pack>& id) {
  if (!integrator.antialias) return centre;
  const Vec2<Pack> u = integrator.sampler.point(id, Dimension::kPixel);
  return centre + Vec2<Pack>{integrator.filter.offset(u.x), integrator.filter.offset(u.y)};
}

Pack time_in_shutter(const Wavefront& wave, Pack row, const SampleId<Pack>& id) {
  if (!wave.scene.has_motion) return kMidShutter;
  return shutter_time(wave.scene.camera, row, wave.integrator->sampler.number(id, Dimension::kTime));
}

/// Takes the lanes that see nothing out of `active`.
Ray<Pack> camera_ray(Wavefront& wave, const Vec2<Pack>& centre, const SampleId<Pack>& id, PackMask& active) {
  const IntegratorSettings& integrator = *wave.integrator;
  const SceneView& scene = wave.scene;
  const Vec2<Pack> place = place_in_pixel(integrator, centre, id);
  const Pack time = time_in_shutter(wave, place.y, id);
  const Affine<Pack> pose = pose_at(scene.poses, scene.camera_track, time);

  Sightline<Pack> line = central_sightline(scene.camera, place);
  active = in_view(scene.camera, line, active);
  if (scene.camera.lens_radius > 0 && integrator.defocus) {
    const Vec3<Pack> on_lens = aperture_point(scene.camera, integrator.sampler.point(id, Dimension::kLens));
    line = integrator.lens == Lens::kThin
               ? through_lens(scene.camera, line, on_lens)
               : through_cone(scene.camera, line, on_lens, central_depth(wave, pose, centre, time, id, active));
  }
  return to_ray(pose, line, time);
}

}  // namespace

void list_camera_samples(Wavefront& wave, std::span<const RangeSlice> slices) {
  CameraSamples& samples = wave.camera_samples;
  const auto width = static_cast<std::uint32_t>(wave.scene.camera.size.x);
  std::uint32_t slot = 0;
  for (const RangeSlice& slice : slices) {
    const SampleRange& range = *slice.range;
    const std::uint32_t end = range.first + range.count;
    // Each pack spills into the next slice's slots, which that slice then fills.
    for (std::uint32_t i = 0; i < slice.count + (&slice == &slices.back() ? kLanes : 0); i += kLanes) {
      store(to_float(range.pixel % width) + 0.5f, &samples.x[slot + i]);
      store(to_float(range.pixel / width) + 0.5f, &samples.y[slot + i]);
      store(range.seed, &samples.seed[slot + i]);
      store(min(lane_numbers() + (range.first + slice.skipped + i), end - 1), &samples.index[slot + i]);
      store(end, &samples.count[slot + i]);
    }
    slot += slice.count;
  }
}

[[gnu::flatten]] void start_at_camera(Wavefront& wave, std::uint32_t first_slot, std::uint32_t end_slot) {
  const CameraSamples& samples = wave.camera_samples;
  for (std::uint32_t slot = first_slot; slot < end_slot; slot += kLanes) {
    PackMask active = first_lanes(min(end_slot - slot, kLanes));
    const SampleId<Pack> id{load(&samples.seed[slot]), load(&samples.index[slot]), load(&samples.count[slot])};
    const PathState<Pack> path{.ray = camera_ray(wave, {load(&samples.x[slot]), load(&samples.y[slot])}, id, active),
                               .throughput = splat(Pack{1.f}),
                               .id = id,
                               .slot = lane_numbers() + slot,
                               .depth = 0U,
                               .flags = wave.samples.features.empty() ? 0U : path_flag::kSeeksFeatures,
                               .roulette_scale = 1.f,
                               .adjoint = 0.f,
                               .lobe_width = 0.f,
                               .pdf = kInfinity,
                               .receiver_normal = {},
                               .total_importance = 1.f,
                               .cell = 0U};
    wave.paths.push(path, active);
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
