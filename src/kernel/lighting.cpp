#include "kernel/lighting.hpp"

#include "accel/analytic_traversal.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

using namespace emitter_flag;

Rgb<Pack> environment_radiance(const EnvironmentView& environment, const Vec2<Pack>& uv) {
  const Rgb<Pack> scale = broadcast(environment.scale);
  return environment.map.texels != nullptr ? environment.map.radiance(uv) * scale : scale;
}

/// A sample of one light, with the strength that goes with it.
struct EmitterSample {
  LightSample<Pack> sample;
  Rgb<Pack> strength;
};

EmitterSample sample_environment(const EnvironmentView& environment, const Vec2<Pack>& u) {
  const Vec2<Pack> uv = environment.distribution.sample(u);
  const Vec3<Pack> direction = from_equirectangular(uv);
  const Pack pdf = environment.distribution.pdf(uv, direction);
  return {{broadcast(environment.basis).to_world(direction), kFarAway, select(pdf > 0.f, 1.f / pdf, 0.f), pdf},
          environment_radiance(environment, uv)};
}

/// The rectangles, disks and triangles among the emitters, seen from `from`. `pose` is that of each one's track.
FlatLight<Pack> flat_emitter(const SceneView& scene, const Emitter<Pack>& emitter, const Affine<Pack>& pose,
                             const Vec3<Pack>& from, Pack time) {
  const PackMask is_triangle = has(emitter.flags, kTriangle), two_sided = has(emitter.flags, kTwoSided);
  const PackMask is_disk = !has(emitter.flags, kFlat | kTriangle) || has(emitter.flags, kDisk);
  if (!any(is_triangle)) return flat_light(pose, is_disk, two_sided, from);
  const auto [a, b, c] = triangle_corners(scene, emitter.surface, emitter.primitive, time, is_triangle);
  const Vec3<Pack> corner = select(is_triangle, a, {-1.f, -1.f, 0.f});
  const Vec3<Pack> right = select(is_triangle, b - a, {2.f, 0.f, 0.f}),
                   up = select(is_triangle, c - a, {0.f, 2.f, 0.f});
  const Vec3<Pack> area = select(is_triangle, cross(right, up) * 0.5f, {0.f, 0.f, select(is_disk, -kPi, Pack{-4.f})});
  return {pose.point(corner) - from,
          pose.vector(right),
          pose.vector(up),
          pose.normal(area),
          is_triangle,
          is_disk,
          two_sided};
}

EmitterSample sample_flat_emitter(const SceneView& scene, const Emitter<Pack>& emitter, const Affine<Pack>& pose,
                                  const Vec3<Pack>& from, Pack time, const Vec2<Pack>& u) {
  const LightSample<Pack> sample = flat_emitter(scene, emitter, pose, from, time).sample(u);
  const PackMask is_textured = has(emitter.flags, kTextured);
  if (!any(is_textured)) return {sample, emitter.strength};
  // Lanes with other lights have surface 0 and primitive 0, which is there to be read.
  const Surface<Pack> surface = gather(scene.surfaces, emitter.surface);
  const SurfacePoint point =
      point_at_hit(scene, surface, {from, sample.wi, time}, {sample.distance, emitter.surface, emitter.primitive});
  return {sample, select(is_textured, material_at(scene, surface, point).base.emission, emitter.strength)};
}

EmitterSample sample_emitter(const SceneView& scene, const Emitter<Pack>& emitter, const Affine<Pack>& pose,
                             const Vec3<Pack>& from, Pack time, const Vec2<Pack>& u) {
  EmitterSample result{};
  const auto where = [&](std::uint32_t kind, auto sample) {
    const PackMask is_kind = has(emitter.flags, kind);
    if (any(is_kind)) result = select_words(is_kind, sample(), result);
  };
  where(kFlat | kTriangle, [&] { return sample_flat_emitter(scene, emitter, pose, from, time, u); });
  where(kSphere, [&] { return EmitterSample{sample_sphere_light(pose, from, u), emitter.strength}; });
  where(kPoint,
        [&] { return EmitterSample{sample_point_light(pose, emitter.inner, emitter.outer, from), emitter.strength}; });
  where(kSun, [&] { return EmitterSample{sample_sun(pose, emitter.inner, u), emitter.strength}; });
  where(kEnvironment, [&] { return sample_environment(scene.environment, u); });
  return result;
}

/// Aims at the middle of the light, so that its shadow has no penumbra. Meshes and the environment have no middle.
void aim_at_centre(LightSample<Pack>& sample, const Emitter<Pack>& emitter, const Affine<Pack>& pose,
                   const Vec3<Pack>& from) {
  const PackMask local = has(emitter.flags, kFlat | kSphere);
  const Pack radius = select(has(emitter.flags, kSphere), length(pose.x), 0.f);
  sample.wi =
      select(local, normalize(pose.origin - from), select(has(emitter.flags, kSun), normalize(pose.z), sample.wi));
  sample.distance = select(local, length(pose.origin - from) - radius, sample.distance);
}

/// The density with which a flat or round emitter is sampled at `distance` along `ray`. 0 if that side of it is dark.
Pack emitter_pdf(const SceneView& scene, const Emitter<Pack>& emitter, const Ray<Pack>& ray, Pack distance) {
  const Affine<Pack> pose = pose_at(scene.poses, emitter.track, ray.time);
  const PackMask is_sphere = has(emitter.flags, kSphere);
  const Pack cap = 2 * kPi * sphere_cap_height(pose, ray.origin);
  const Pack of_sphere = select(cap > 0.f, 1.f / cap, 0.f);
  if (all(is_sphere)) return of_sphere;
  return select(is_sphere, of_sphere,
                flat_emitter(scene, emitter, pose, ray.origin, ray.time).pdf(ray.direction * distance));
}

bool is_hidden(RayOrigin origin, const Emitter<float>& emitter) {
  return origin == RayOrigin::kCamera && !has(emitter.flags, kVisible);
}

}  // namespace

[[gnu::flatten]] IncomingLight sample_light(const Wavefront& wave, const Receiver<Pack>& receiver,
                                            const RootImportances& importances, const SampleId<Pack>& id,
                                            UintPack depth, Pack time) {
  const SceneView& scene = wave.scene;
  const LightsView& lights = scene.lights;
  const PixelSampler& sampler = wave.integrator->sampler;
  const Vec2<Pack> u = sampler.point(id, Dimension::kLight, depth);
  const RootImportances::Pick pick = importances.pick(u.x);
  // The first choices reuse what is left of `u`, which keeps the point on the light stratified across them.
  constexpr int kChoicesFromPoint = 4;
  Pack u_rest = pick.rest, u_deep = 0.f;
  int choices = 0;
  const LightLeaf leaf = descend(lights, receiver, pick.root, [&](Pack probability) {
    if (choices == kChoicesFromPoint) u_deep = sampler.number(id, Dimension::kLightBvh, depth);
    Pack& u_choice = choices++ < kChoicesFromPoint ? u_rest : u_deep;
    const Choice<Pack> first = choose(u_choice, probability);
    u_choice = first.rest;
    return first.yes;
  });
  const Pack probability = pick.probability * leaf.probability;

  const Emitter<Pack> emitter = gather(lights.emitters, leaf.emitter);
  const Affine<Pack> pose = pose_at(scene.poses, emitter.track, time);
  auto [sample, strength] = sample_emitter(scene, emitter, pose, receiver.position, time, {u_rest, u.y});
  const Vec3<Pack> wi = sample.wi;
  if (!wave.integrator->penumbra) aim_at_centre(sample, emitter, pose, receiver.position);

  // The shadow ray stops short of an emissive surface by more than its rounding.
  const Pack distance = max(sample.distance * 0.9999f - 2e-5f * max_part(abs(receiver.position)), 0.f);
  return {.wi = wi,
          .light = select(probability * sample.weight > 0.f, strength * (sample.weight / probability), Rgb<Pack>{}),
          .pdf = probability * sample.pdf,
          .target = receiver.position + sample.wi * distance,
          .distance = distance,
          .root = pick.root};
}

[[gnu::flatten]] Rgb<Pack> lamp_emission(const Wavefront& wave, const PathState<Pack>& path, Pack distance,
                                         RayOrigin origin) {
  const SceneView& scene = wave.scene;
  const Pack t_max = distance * 1.0001f;  // a lamp may lie flush with a ceiling
  Rgb<Pack> light{};
  for_shapes_along(scene.lights.shapes, scene.poses, path.ray, t_max, [&](const AnalyticShape& shape, Pack t) {
    if (!any(t < t_max) || is_hidden(origin, scene.lights.emitters[shape.id])) return;
    const Emitter<Pack> emitter = broadcast(scene.lights.emitters[shape.id]);
    const Pack pdf = emitter_pdf(scene, emitter, path.ray, t);
    const Pack weight = select(t < t_max && pdf > 0.f, scattering_mis_weight(wave, path, emitter, pdf), 0.f);
    light += after_absorption(scene, emitter.strength, path.flags, t) * weight;
  });
  return light;
}

[[gnu::flatten]] Rgb<Pack> distant_emission(const Wavefront& wave, const PathState<Pack>& path, PackMask escaped,
                                            RayOrigin origin) {
  const SceneView& scene = wave.scene;
  const EnvironmentView& environment = scene.environment;
  Rgb<Pack> light = broadcast(environment.scale);
  if (origin == RayOrigin::kCamera && wave.integrator->hides_environment) {
    light = {};
  } else if (environment.map.texels != nullptr || environment.is_sampled) {
    const Vec3<Pack> direction = broadcast(environment.basis).to_local(path.ray.direction);
    const Vec2<Pack> uv = to_equirectangular(direction);
    light = environment_radiance(environment, uv);
    if (origin != RayOrigin::kCamera) {
      const Emitter<Pack> emitter = broadcast(scene.lights.emitters[scene.lights.environment]);
      light = light * scattering_mis_weight(wave, path, emitter, environment.distribution.pdf(uv, direction));
    }
  }

  for (const std::uint32_t sun : scene.lights.suns) {
    const Emitter<Pack> emitter = broadcast(scene.lights.emitters[sun]);
    const Vec3<Pack> aside = normalize(pose_at(scene.poses, emitter.track, path.ray.time).z) - path.ray.direction;
    const PackMask inside = escaped && dot(aside, aside) < 2.f * emitter.inner;
    if (!any(inside) || is_hidden(origin, scene.lights.emitters[sun])) continue;
    const Pack weight = scattering_mis_weight(wave, path, emitter, 1.f / (2 * kPi * emitter.inner));
    light += emitter.strength * select(inside, weight * sun_radiance(emitter.inner), 0.f);
  }
  return light;
}

[[gnu::flatten]] Rgb<Pack> surface_emission(const Wavefront& wave, const PathState<Pack>& path,
                                            const SurfacePoint& point, const BaseParameters<Pack>& base) {
  const PackMask is_front = dot(path.ray.direction, point.geometric_normal) < 0.f;
  Pack weight = select(is_front || has(base.flags, material_flag::kEmitsFromBack), 1.f, 0.f);
  if (any(point.emitter != 0U && path.pdf < kInfinity)) {
    const Emitter<Pack> emitter = gather(wave.scene.lights.emitters, point.emitter);
    const Pack pdf = emitter_pdf(wave.scene, emitter, path.ray, length(point.position - path.ray.origin));
    weight = weight * scattering_mis_weight(wave, path, emitter, pdf);
  }
  return select(has(base.flags, material_flag::kUnlit), base.color, base.emission * weight);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
