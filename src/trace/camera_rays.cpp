// Steps 1 to 3 of the recipe: a place in the pixel, a time, and a point on the lens.
#include <algorithm>

#include "trace/intersect.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// The pixel and sample of each slot, with room for a last pack to run over.
struct Slots {
  template <class T>
  using Column = std::array<T, kWaveSize + kLanes>;

  Slots(std::span<const Run> runs, std::uint32_t width) {
    for (const Run& run : runs) {
      const Job& job = *run.job;
      const auto column = to_float(job.pixel % width), row = to_float(job.pixel / width);
      // Each pack spills into the next run's slots, which that run then fills.
      for (std::uint32_t i = 0; i < run.count; i += kLanes) fill(size + i, column, row, job, run.skipped + i);
      size += run.count;
    }
    fill(size, 0, 0, {.count = 1}, 0);
  }

  void fill(std::uint32_t slot, float column, float row, const Job& job, std::uint32_t sample) {
    const std::uint32_t end = job.first + job.count;
    store(column, &x[slot]);
    store(row, &y[slot]);
    store(job.seed, &seed[slot]);
    store(min(lane_numbers() + (job.first + sample), end - 1), &index[slot]);
    store(end, &count[slot]);
  }

  Column<float> x, y;
  Column<std::uint32_t> seed, index, count;
  std::uint32_t size = 0;
};

/// Along the camera's axis, to what the pixel's central ray meets.
Pack central_depth(Wave& wave, const Affine<Pack>& pose, const Vec2<Pack>& centre, Pack time, const Path<Pack>& path,
                   PackMask active) {
  const Sightline<Pack> line = central_sightline(wave.scene.camera, centre);
  const Hit<Pack> hit = nearest_hit(wave, to_ray(pose, line, time), path.slot, ray_seed(path.id, 0), active);
  return hit.distance / length(line.step);
}

Vec2<Pack> place_in_pixel(const Recipe& recipe, const Vec2<Pack>& centre, const SampleId<Pack>& id) {
  if (!recipe.antialias) return centre;
  const Vec2<Pack> u = recipe.pattern.point(id, Dimension::kPixel);
  return centre + Vec2<Pack>{recipe.filter.offset(u.x), recipe.filter.offset(u.y)};
}

Pack time_in_shutter(const Wave& wave, Pack row, const SampleId<Pack>& id) {
  if (!wave.scene.has_motion || !wave.recipe->motion) return kMidShutter;
  return shutter_time(wave.scene.camera, row, wave.recipe->pattern.number(id, Dimension::kTime));
}

/// Takes the lanes that see nothing out of `active`.
Ray<Pack> camera_ray(Wave& wave, const Vec2<Pack>& centre, const Path<Pack>& path, PackMask& active) {
  const Recipe& recipe = *wave.recipe;
  const CompiledScene& scene = wave.scene;
  const Vec2<Pack> place = place_in_pixel(recipe, centre, path.id);
  const Pack time = time_in_shutter(wave, place.y, path.id);
  const Affine<Pack> pose = pose_at(scene.poses.data(), scene.camera_track, time);

  Sightline<Pack> line = central_sightline(scene.camera, place);
  active = in_view(scene.camera, line, active);
  if (scene.camera.lens_radius > 0 && recipe.defocus) {
    const Vec3<Pack> on_lens = aperture_point(scene.camera, recipe.pattern.point(path.id, Dimension::kLens));
    line = recipe.lens == Lens::kThin
               ? through_lens(scene.camera, line, on_lens)
               : through_cone(scene.camera, line, on_lens, central_depth(wave, pose, centre, time, path, active));
  }
  return to_ray(pose, line, time);
}

}  // namespace

[[gnu::flatten]] void start_at_camera(Wave& wave, std::span<const Run> runs) {
  wave.bounce = 0;
  const Slots slots{runs, static_cast<std::uint32_t>(wave.scene.camera.size.x)};
  Samples& samples = wave.samples;
  std::ranges::fill(samples.color, Float4{0, 0, 0, 1});
  std::ranges::fill(samples.cost, 0.5f);
  std::ranges::fill(samples.guides, Guides{});
  std::ranges::fill(samples.catches, Catch{});

  for (std::uint32_t first = 0; first < slots.size; first += kLanes) {
    PackMask active = first_lanes(min(slots.size - first, kLanes));
    Path<Pack> path{.ray = {},
                    .throughput = splat(Pack{1.f}),
                    .id = {load(&slots.seed[first]), load(&slots.index[first]), load(&slots.count[first])},
                    .slot = lane_numbers() + first,
                    .flags = samples.guides.empty() ? 0U : path_flag::kSeeksGuides,
                    .siblings = 1.f,
                    .worth = 0.f,
                    .pdf = kInfinity,
                    .receiver_normal = {},
                    .total_importance = 1.f,
                    .region = 0U};
    path.ray = camera_ray(wave, {load(&slots.x[first]) + 0.5f, load(&slots.y[first]) + 0.5f}, path, active);
    wave.paths.push(path, active);
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
