// The arbitrary output variables (AOVs), which users know as passes.
// One ray goes through the centre of each pixel and of the lens, at the middle of the shutter.
#include "kernel/surface.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// What a pack of pixels sees.
struct PrimaryHit {
  Ray<Pack> ray;
  Pack stretch;  ///< Distance for each metre of depth.
  Hit<Pack> hit;
  PackMask landed;
  Surface<Pack> surface;  ///< Unset if no lane landed.
};

Affine<Pack> camera_at(const SceneView& scene, float time) {
  return broadcast(pose_at(scene.poses, scene.camera_track, time));
}

PrimaryHit trace_primary(Wavefront& wave, const Affine<Pack>& eye, const Vec2<Pack>& pixel, PackMask active) {
  const SceneView& scene = wave.scene;
  const Sightline<Pack> line = central_sightline(scene.camera, pixel);
  active = in_view(scene.camera, line, active);

  PrimaryHit primary;
  primary.ray = to_ray(eye, line, Pack{kMidShutter});
  primary.stretch = length(line.step);
  primary.hit = wave.intersect_now(primary.ray, kInfinity, AlphaTest::kHalfOpaqueSeed, active, Coherence::kCoherent);
  primary.landed = active && primary.hit.t < kInfinity;
  if (any(primary.landed)) primary.surface = gather(scene.surfaces, primary.hit.surface);
  return primary;
}

struct Shading {
  Vec3<Pack> normal;
  Rgb<Pack> albedo;
};

Shading shading_of(const SceneView& scene, const PrimaryHit& primary) {
  if (!any(primary.landed)) return {};
  Hit<Pack> hit = primary.hit;
  hit.t = select(primary.landed, hit.t, 1.f);
  const SurfacePoint point = point_at_hit(scene, primary.surface, primary.ray, hit);
  const MaterialPoint material = material_at(scene, primary.surface, point);
  const ShadingFrame<Pack> frame = shading_frame(point, -primary.ray.direction);
  const Vec3<Pack> normal = material.has_layers ? mapped_normal(frame, material.layers.bump) : frame.normal;
  return select_words(primary.landed, Shading{normal, material.base.color}, Shading{});
}

/// How far skins and morphs take each hit from the middle of the shutter to `time`, in its mesh's own space.
Vec3<Pack> deformation_until(const SceneView& scene, const PrimaryHit& primary, float time) {
  const PackMask on_mesh = primary.landed && has(primary.surface.flags, surface_flag::kMesh);
  const auto corners_at = [&](float when) {
    return triangle_corners(scene, primary.hit.surface, primary.hit.primitive, when, on_mesh);
  };
  const std::array<Vec3<Pack>, 3> now = corners_at(kMidShutter), then = corners_at(time);
  const Vec3<Pack> a = then[0] - now[0], b = then[1] - now[1], c = then[2] - now[2];
  if (!any(dot(a, a) + dot(b, b) + dot(c, c) > 0.f)) return {};
  const Vec2<Pack> weights = point_at_hit(scene, primary.surface, primary.ray, primary.hit).barycentrics;
  return select(on_mesh, a + (b - a) * weights.x + (c - a) * weights.y, Vec3<Pack>{});
}

/// Where each hit is in the world at `time`. What stands still stays to the bit.
Vec3<Pack> point_at_time(const SceneView& scene, const PrimaryHit& primary, float time) {
  const Vec3<Pack> point = primary.ray.at(primary.hit.t);
  if (time == kMidShutter || !any(primary.landed)) return point;
  const Affine<Pack> now = pose_at(scene.poses, primary.surface.track, primary.ray.time);
  const Affine<Pack> then = pose_at(scene.poses, primary.surface.track, Pack{time});
  const Vec3<Pack> local = inverse(now).vector(point - now.origin);
  const Affine<Pack> change{then.x - now.x, then.y - now.y, then.z - now.z, then.origin - now.origin};
  return point + change.point(local) + then.vector(deformation_until(scene, primary, time));
}

/// The camera at one moment.
struct CameraAtTime {
  CameraAtTime(const SceneView& scene, float when) : time(when), eye(camera_at(scene, when)) {}

  /// The environment is infinitely far, so it moves only as the camera turns.
  [[nodiscard, gnu::noinline]] Vec2<Pack> pixel_of(const SceneView& scene, const PrimaryHit& primary) const {
    const Vec3<Pack> way =
        select(primary.landed, point_at_time(scene, primary, time) - eye.origin, primary.ray.direction);
    return project(scene.camera, Vec3<Pack>{dot(way, eye.x), dot(way, eye.y), dot(way, eye.z)});
  }

  float time;
  Affine<Pack> eye;
};

/// Writes the channels of `count` pixels from `first` on, if the pass is wanted.
template <class T, class... Channels>
void write(T* pass, std::size_t first, int count, Channels... channels) {
  if (pass == nullptr) return;
  const std::array<PerLane<T>, sizeof...(channels)> values{lanes_of(channels)...};
  pass += first * values.size();
  for (int lane = 0; lane < count; ++lane) {
    for (const PerLane<T>& channel : values) *pass++ = channel[lane];
  }
}

}  // namespace

void trace_aov_row(Wavefront& wave, int row, const AovBuffers& aovs) {
  const SceneView& scene = wave.scene;
  const CameraOptics& camera = scene.camera;
  // Under a rolling shutter, these are the middle row's times.
  const CameraAtTime open{scene, camera.rolling_share / 2}, middle{scene, kMidShutter}, close{scene, 1 - open.time};
  const auto width = static_cast<int>(camera.size.x);

  for (int column = 0; column < width; column += kLanes) {
    const int count = min(width - column, kLanes);
    const std::size_t first = static_cast<std::size_t>(row) * width + column;
    const Vec2<Pack> pixel{to_float(lane_numbers()) + (to_float(column) + 0.5f), to_float(row) + 0.5f};
    const PrimaryHit primary = trace_primary(wave, middle.eye, pixel, first_lanes(count));

    const Pack distance = select(primary.landed, primary.hit.t + scene.camera_advance, kInfinity);
    write(aovs.distance, first, count, distance);
    write(aovs.depth, first, count, camera.projection == Projection::kPanorama ? distance : distance / primary.stretch);
    write(aovs.id, first, count, any(primary.landed) ? select(primary.landed, primary.surface.id, 0U) : UintPack{0U});

    if (aovs.normal != nullptr || aovs.albedo != nullptr) {
      const auto [normal, albedo] = shading_of(scene, primary);
      write(aovs.normal, first, count, normal.x, normal.y, normal.z);
      write(aovs.albedo, first, count, albedo.x, albedo.y, albedo.z);
    }

    if (scene.has_motion && (aovs.flow != nullptr || aovs.motion != nullptr)) {
      const Vec2<Pack> now = middle.pixel_of(scene, primary);
      const PackMask has_place = camera.projection == Projection::kOrthographic
                                     ? primary.landed
                                     : in_view(camera, central_sightline(camera, pixel), first_lanes(count));
      const auto way_to = [&](const CameraAtTime& moment) {
        return select(has_place, way_between(camera, now, moment.pixel_of(scene, primary)), Vec2<Pack>{});
      };
      const Vec2<Pack> back = way_to(open), ahead = way_to(close);
      write(aovs.flow, first, count, ahead.x - back.x, ahead.y - back.y);
      write(aovs.motion, first, count, back.x, back.y, ahead.x, ahead.y);
    }
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
