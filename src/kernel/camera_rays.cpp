// Steps 1 to 3 of the recipe: a place in the pixel, a time, and a point on the lens.
#include <algorithm>

#include "kernel/intersect.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// The pixel and sample of each slot, with room for a last pack to run over.
struct Slots {
  template <class T>
  using Column = std::array<T, kWavefrontSize + kLanes>;

  Slots(std::span<const RangeSlice> runs, std::uint32_t width) {
    for (const RangeSlice& run : runs) {
      const SampleRange& range = *run.range;
      const auto column = to_float(range.pixel % width), row = to_float(range.pixel / width);
      // Each pack spills into the next run's slots, which that run then fills.
      for (std::uint32_t i = 0; i < run.count; i += kLanes) fill(size + i, column, row, range, run.skipped + i);
      size += run.count;
    }
    fill(size, 0, 0, {.count = 1}, 0);
  }

  void fill(std::uint32_t slot, float column, float row, const SampleRange& range, std::uint32_t sample) {
    const std::uint32_t end = range.first + range.count;
    store(column, &x[slot]);
    store(row, &y[slot]);
    store(range.seed, &seed[slot]);
    store(min(lane_numbers() + (range.first + sample), end - 1), &index[slot]);
    store(end, &count[slot]);
  }

  Column<float> x, y;
  Column<std::uint32_t> seed, index, count;
  std::uint32_t size = 0;
};

/// Along the camera's axis, to what the pixel's central ray meets.
Pack central_depth(Wavefront& wave, const Affine<Pack>& pose, const Vec2<Pack>& centre, Pack time,
                   const PathState<Pack>& path, PackMask active) {
  const Sightline<Pack> line = central_sightline(wave.scene.camera, centre);
  const Hit<Pack> hit = nearest_hit(wave, to_ray(pose, line, time), path.slot, ray_seed(path.id, 0), active);
  return hit.distance / length(line.step);
}

Vec2<Pack> place_in_pixel(const IntegratorSettings& integrator, const Vec2<Pack>& centre, const SampleId<Pack>& id) {
  if (!integrator.antialias) return centre;
  const Vec2<Pack> u = integrator.sampler.point(id, Dimension::kPixel);
  return centre + Vec2<Pack>{integrator.filter.offset(u.x), integrator.filter.offset(u.y)};
}

Pack time_in_shutter(const Wavefront& wave, Pack row, const SampleId<Pack>& id) {
  if (!wave.scene.has_motion || !wave.integrator->motion) return kMidShutter;
  return shutter_time(wave.scene.camera, row, wave.integrator->sampler.number(id, Dimension::kTime));
}

/// Takes the lanes that see nothing out of `active`.
Ray<Pack> camera_ray(Wavefront& wave, const Vec2<Pack>& centre, const PathState<Pack>& path, PackMask& active) {
  const IntegratorSettings& integrator = *wave.integrator;
  const CompiledScene& scene = wave.scene;
  const Vec2<Pack> place = place_in_pixel(integrator, centre, path.id);
  const Pack time = time_in_shutter(wave, place.y, path.id);
  const Affine<Pack> pose = pose_at(scene.poses.data(), scene.camera_track, time);

  Sightline<Pack> line = central_sightline(scene.camera, place);
  active = in_view(scene.camera, line, active);
  if (scene.camera.lens_radius > 0 && integrator.defocus) {
    const Vec3<Pack> on_lens = aperture_point(scene.camera, integrator.sampler.point(path.id, Dimension::kLens));
    line = integrator.lens == Lens::kThin
               ? through_lens(scene.camera, line, on_lens)
               : through_cone(scene.camera, line, on_lens, central_depth(wave, pose, centre, time, path, active));
  }
  return to_ray(pose, line, time);
}

}  // namespace

[[gnu::flatten]] void start_at_camera(Wavefront& wave, std::span<const RangeSlice> runs) {
  wave.bounce = 0;
  const Slots slots{runs, static_cast<std::uint32_t>(wave.scene.camera.size.x)};
  Samples& samples = wave.samples;
  std::ranges::fill(samples.color, Float4{0, 0, 0, 1});
  std::ranges::fill(samples.cost, 0.5f);
  std::ranges::fill(samples.features, DenoisingFeatures{});
  std::ranges::fill(samples.catches, ShadowCatch{});

  for (std::uint32_t first = 0; first < slots.size; first += kLanes) {
    PackMask active = first_lanes(min(slots.size - first, kLanes));
    PathState<Pack> path{.ray = {},
                         .throughput = splat(Pack{1.f}),
                         .id = {load(&slots.seed[first]), load(&slots.index[first]), load(&slots.count[first])},
                         .slot = lane_numbers() + first,
                         .flags = samples.features.empty() ? 0U : path_flag::kSeeksFeatures,
                         .siblings = 1.f,
                         .worth = 0.f,
                         .pdf = kInfinity,
                         .receiver_normal = {},
                         .total_importance = 1.f,
                         .cell = 0U};
    path.ray = camera_ray(wave, {load(&slots.x[first]) + 0.5f, load(&slots.y[first]) + 0.5f}, path, active);
    wave.paths.push(path, active);
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
