// One ray through the centre of each pixel and of the lens, at the middle of the shutter, and what it meets.
#include "kernel/intersect.hpp"
#include "kernel/surface.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// What a pack of pixels sees.
struct Sight {
  Ray<Pack> ray;
  Pack stretch;  ///< Distance for each metre of depth.
  Hit<Pack> hit;
  PackMask landed;
  Surface<Pack> surface;  ///< Unset if no lane landed.
};

Affine<Pack> camera_at(const CompiledScene& scene, float time) {
  return broadcast(pose_at(scene.poses.data(), scene.camera_track, time));
}

Sight look(Wavefront& wave, const Affine<Pack>& eye, const Vec2<Pack>& pixel, PackMask active) {
  const CompiledScene& scene = wave.scene;
  const Sightline<Pack> line = central_sightline(scene.camera, pixel);
  active = in_view(scene.camera, line, active);

  Sight sight;
  sight.ray = to_ray(eye, line, Pack{kMidShutter});
  sight.stretch = length(line.step);
  sight.hit = nearest_hit(wave, sight.ray, 0U, AlphaTest::kHalfwayRay, active);
  sight.landed = active && sight.hit.distance < kInfinity;
  if (any(sight.landed)) sight.surface = gather(scene.surfaces.data(), sight.hit.surface);
  return sight;
}

struct Shading {
  Vec3<Pack> normal;
  Rgb<Pack> albedo;
};

Shading shading_of(const CompiledScene& scene, const Sight& sight) {
  if (!any(sight.landed)) return {};
  Hit<Pack> hit = sight.hit;
  hit.distance = select(sight.landed, hit.distance, 1.f);
  const SurfacePoint point = point_at_hit(scene, sight.surface, sight.ray, hit);
  const MaterialPoint material = material_at(scene, sight.surface, point);
  const ShadingFrame<Pack> frame = face(point, -sight.ray.direction);
  const Vec3<Pack> normal = material.has_layers ? mapped_normal(frame, material.layers.bump) : frame.normal;
  return select_words(sight.landed, Shading{normal, material.base.color}, Shading{});
}

/// Where a hit on a deforming mesh is at `time`, in the mesh's own space. For a point or a line, where its axis is.
Vec3<float> deformed_point(const CompiledMesh& mesh, std::size_t primitive, const Vec2<float>& weights, float time) {
  const float place = time * to_float(mesh.steps - 1);
  const std::size_t step = min(to_uint(place), mesh.steps - 2);
  const auto corner = [&](std::uint32_t i) {
    const Vertex<float>* vertex = &mesh.vertices[step * mesh.vertex_count + mesh.vertex_of(primitive, i)];
    return mix(vertex->position, vertex[mesh.vertex_count].position, place - to_float(step));
  };
  const Vec3<float> first = corner(0);
  return first + (corner(1) - first) * weights.x + (corner(2) - first) * weights.y;
}

/// How far skins and morphs take each hit from the middle of the shutter to `time`, in its mesh's own space.
Vec3<Pack> deformation_until(const CompiledScene& scene, const Sight& sight, float time) {
  const PerLane<std::uint32_t> surfaces = lanes_of(sight.hit.surface), primitives = lanes_of(sight.hit.primitive);
  const PerLane<float> us = lanes_of(sight.hit.weights.x), vs = lanes_of(sight.hit.weights.y);
  PerLane<float> x{}, y{}, z{};
  for_each_lane(sight.landed, [&](int lane) {
    const CompiledMesh* mesh = scene.meshes[surfaces[lane]];
    if (mesh == nullptr || mesh->steps == 1) return;
    const auto at = [&](float when) { return deformed_point(*mesh, primitives[lane], {us[lane], vs[lane]}, when); };
    const Vec3<float> moved = at(time) - at(kMidShutter);
    x[lane] = moved.x;
    y[lane] = moved.y;
    z[lane] = moved.z;
  });
  return {load(x.data()), load(y.data()), load(z.data())};
}

/// Where each hit is in the world at `time`. What stands still stays to the bit.
Vec3<Pack> point_at_time(const CompiledScene& scene, const Sight& sight, float time) {
  const Vec3<Pack> point = sight.ray.at(sight.hit.distance);
  if (time == kMidShutter || !any(sight.landed)) return point;
  const Affine<Pack> now = pose_at(scene.poses.data(), sight.surface.track, sight.ray.time);
  const Affine<Pack> then = pose_at(scene.poses.data(), sight.surface.track, Pack{time});
  const Vec3<Pack> local = inverse(now).vector(point - now.origin);
  const Affine<Pack> change{then.x - now.x, then.y - now.y, then.z - now.z, then.origin - now.origin};
  return point + change.point(local) + then.vector(deformation_until(scene, sight, time));
}

/// The camera at one moment.
struct Moment {
  Moment(const CompiledScene& scene, float when) : time(when), eye(camera_at(scene, when)) {}

  /// The sky is infinitely far, so it moves only as the camera turns.
  [[nodiscard, gnu::noinline]] Vec2<Pack> pixel_of(const CompiledScene& scene, const Sight& sight) const {
    const Vec3<Pack> way = select(sight.landed, point_at_time(scene, sight, time) - eye.origin, sight.ray.direction);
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
  const CompiledScene& scene = wave.scene;
  const CameraOptics& camera = scene.camera;
  // Under a rolling shutter, these are the middle row's times.
  const Moment open{scene, camera.rolling_share / 2}, middle{scene, kMidShutter}, close{scene, 1 - open.time};
  const auto width = static_cast<int>(camera.size.x);
  wave.bounce = 0;

  for (int column = 0; column < width; column += kLanes) {
    const int count = min(width - column, kLanes);
    const std::size_t first = static_cast<std::size_t>(row) * width + column;
    const Vec2<Pack> pixel{to_float(lane_numbers()) + (to_float(column) + 0.5f), to_float(row) + 0.5f};
    const Sight sight = look(wave, middle.eye, pixel, first_lanes(count));

    const Pack distance = select(sight.landed, sight.hit.distance + scene.camera_advance, kInfinity);
    write(aovs.distance, first, count, distance);
    write(aovs.depth, first, count, camera.projection == Projection::kPanorama ? distance : distance / sight.stretch);
    write(aovs.id, first, count,
          any(sight.landed) ? select(sight.landed, gather(scene.ids.data(), sight.hit.surface), 0U) : UintPack{0U});

    if (aovs.normal != nullptr || aovs.albedo != nullptr) {
      const auto [normal, albedo] = shading_of(scene, sight);
      write(aovs.normal, first, count, normal.x, normal.y, normal.z);
      write(aovs.albedo, first, count, albedo.x, albedo.y, albedo.z);
    }

    if (scene.has_motion && (aovs.flow != nullptr || aovs.motion != nullptr)) {
      const Vec2<Pack> now = middle.pixel_of(scene, sight);
      const PackMask has_place = camera.projection == Projection::kOrthographic
                                     ? sight.landed
                                     : in_view(camera, central_sightline(camera, pixel), first_lanes(count));
      const auto way_to = [&](const Moment& moment) {
        return select(has_place, way_between(camera, now, moment.pixel_of(scene, sight)), Vec2<Pack>{});
      };
      const Vec2<Pack> back = way_to(open), ahead = way_to(close);
      write(aovs.flow, first, count, ahead.x - back.x, ahead.y - back.y);
      write(aovs.motion, first, count, back.x, back.y, ahead.x, ahead.y);
    }
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
