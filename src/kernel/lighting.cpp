#include "kernel/lighting.hpp"

#include "kernel/intersect.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

using namespace emitter_flag;

Rgb<Pack> environment_radiance(const EnvironmentLight& environment, const Vec2<Pack>& uv) {
  return environment.has_map() ? environment.map().radiance(uv) * broadcast(environment.scale)
                               : broadcast(environment.scale);
}

/// A sample of one light, with the strength that goes with it.
struct Sampled {
  LightSample<Pack> sample;
  Rgb<Pack> strength;
};

Sampled sample_environment(const CompiledScene& scene, const Vec2<Pack>& u) {
  const EnvironmentLight& environment = *scene.environment;
  const Vec2<Pack> uv = environment.table().sample(u);
  const Vec3<Pack> direction = from_equirectangular(uv);
  const Pack pdf = environment.table().pdf(uv, direction);
  return {{broadcast(scene.environment_basis).to_world(direction), kFarAway, select(pdf > 0.f, 1.f / pdf, 0.f), pdf},
          environment_radiance(environment, uv)};
}

Sampled sample_triangle(const CompiledScene& scene, const Emitter<Pack>& emitter, const Vec3<Pack>& from, Pack time,
                        const Vec2<Pack>& u) {
  // Lanes with other lights have surface 0 and primitive 0, which is there to be read.
  const Surface<Pack> surface = gather(scene.surfaces.data(), emitter.surface);
  const Hit<Pack> spot{0.f, emitter.surface, emitter.primitive, to_triangle(u)};
  const SurfacePoint point = point_at_hit(scene, surface, {from, {}, time}, spot);
  return {sample_of_area(point.position - from, point.geometric_normal * point.area, has(emitter.flags, kTwoSided)),
          any(has(emitter.flags, kTextured)) ? material_at(scene, surface, point).base.emission : emitter.strength};
}

Sampled sample_emitter(const CompiledScene& scene, const Emitter<Pack>& emitter, const Affine<Pack>& pose,
                       const Vec3<Pack>& from, Pack time, const Vec2<Pack>& u) {
  Sampled result{};
  const auto where = [&](std::uint32_t kind, auto sample) {
    const PackMask is_kind = has(emitter.flags, kind);
    if (any(is_kind)) result = select_words(is_kind, sample(), result);
  };
  where(kFlat, [&] {
    return Sampled{sample_flat_light(pose, has(emitter.flags, kDisk), has(emitter.flags, kTwoSided), from, u),
                   emitter.strength};
  });
  where(kSphere, [&] { return Sampled{sample_sphere_light(pose, from, u), emitter.strength}; });
  where(kPoint,
        [&] { return Sampled{sample_point_light(pose, emitter.inner, emitter.outer, from), emitter.strength}; });
  where(kSun, [&] { return Sampled{sample_sun(pose, emitter.inner, u), emitter.strength}; });
  where(kEnvironment, [&] { return sample_environment(scene, u); });
  where(kTriangle, [&] { return sample_triangle(scene, emitter, from, time, u); });
  return result;
}

/// Aims at the middle of the light, so that its shadow has no penumbra. Meshes and the sky have no middle.
void aim_at_centre(LightSample<Pack>& sample, const Emitter<Pack>& emitter, const Affine<Pack>& pose,
                   const Vec3<Pack>& from) {
  const PackMask local = has(emitter.flags, kFlat | kSphere);
  const Pack radius = select(has(emitter.flags, kSphere), length(pose.x), 0.f);
  sample.wi =
      select(local, normalize(pose.origin - from), select(has(emitter.flags, kSun), normalize(pose.z), sample.wi));
  sample.distance = select(local, length(pose.origin - from) - radius, sample.distance);
}

/// Of a flat or round emitter, toward the point at `distance` along `ray`. 0 if that side of it is dark.
Pack emitter_pdf(const CompiledScene& scene, const Emitter<Pack>& emitter, const Ray<Pack>& ray, Pack distance) {
  const Affine<Pack> pose = pose_at(scene.poses.data(), emitter.track, ray.time);
  const LightSample<Pack> flat = sample_of_area(
      ray.direction * distance, flat_light_area(pose, has(emitter.flags, kDisk)), has(emitter.flags, kTwoSided));
  const Pack solid_angle =
      select(has(emitter.flags, kSphere), 2 * kPi * sphere_cap_height(pose, ray.origin), flat.weight);
  return select(solid_angle > 0.f, 1.f / solid_angle, 0.f);
}

bool is_hidden(Seen seen, const Emitter<float>& emitter) {
  return seen == Seen::kByCamera && !has(emitter.flags, kVisible);
}

}  // namespace

[[gnu::flatten]] IncomingLight sample_light(const Wavefront& wave, const Receiver<Pack>& receiver,
                                            const RootScores& scores, const SampleId<Pack>& id, Pack time) {
  const CompiledScene& scene = wave.scene;
  const LightBvh& bvh = scene.lights.bvh;
  const PixelSampler& sampler = wave.integrator->sampler;

  const Vec2<Pack> u = sampler.point(id, Dimension::kLight, wave.bounce);
  const RootScores::Pick pick = scores.pick(u.x);
  Pack u_tree = bvh.nodes.size() > bvh.roots ? sampler.number(id, Dimension::kLightTree, wave.bounce) : 0.f;
  const Leaf leaf = descend(bvh, receiver, pick.root, [&](Pack probability) {
    const Choice<Pack> first = choose(u_tree, probability);
    u_tree = first.rest;
    return first.yes;
  });
  const Pack probability = pick.probability * leaf.probability;

  const Emitter<Pack> emitter = gather(bvh.emitters.data(), leaf.emitter);
  const Affine<Pack> pose = pose_at(scene.poses.data(), emitter.track, time);
  auto [sample, strength] = sample_emitter(scene, emitter, pose, receiver.position, time, {pick.rest, u.y});
  const Vec3<Pack> wi = sample.wi;
  if (!wave.integrator->penumbra) aim_at_centre(sample, emitter, pose, receiver.position);

  // The shadow ray stops short of a glowing surface by more than its rounding.
  const Pack distance = max(sample.distance * 0.9999f - 2e-5f * max_part(abs(receiver.position)), 0.f);
  return {.wi = wi,
          .light = select(probability * sample.weight > 0.f, strength * (sample.weight / probability), Rgb<Pack>{}),
          .pdf = probability * sample.pdf,
          .target = receiver.position + sample.wi * distance,
          .distance = distance,
          .root = pick.root};
}

[[gnu::flatten]] Rgb<Pack> light_from_lamps(const Wavefront& wave, const PathState<Pack>& path, Pack distance,
                                            Seen seen) {
  const CompiledScene& scene = wave.scene;
  const Pack reach = distance * 1.0001f;  // a lamp may lie flush with a ceiling
  Rgb<Pack> light{};
  for_shapes_along(scene.lights.shapes, scene.poses, path.ray, reach, [&](const AnalyticShape& shape, Pack to_lamp) {
    if (!any(to_lamp < reach) || is_hidden(seen, scene.lights.bvh.emitters[shape.id])) return;
    const Emitter<Pack> emitter = broadcast(scene.lights.bvh.emitters[shape.id]);
    const Pack pdf = emitter_pdf(scene, emitter, path.ray, to_lamp);
    const Pack share = share_of_scattered_ray(wave, path, emitter, pdf);
    light += after_absorption(scene, emitter.strength, path.flags, to_lamp) *
             select(to_lamp < reach && pdf > 0.f, share, 0.f);
  });
  return light;
}

[[gnu::flatten]] Rgb<Pack> light_from_afar(const Wavefront& wave, const PathState<Pack>& path, PackMask escaped,
                                           Seen seen) {
  const CompiledScene& scene = wave.scene;
  const LightBvh& bvh = scene.lights.bvh;
  const EnvironmentLight& environment = *scene.environment;

  Rgb<Pack> light = broadcast(environment.scale);
  if (seen == Seen::kByCamera && wave.integrator->hides_environment) {
    light = {};
  } else if (environment.has_map() || environment.sampled_light > 0) {
    const Vec3<Pack> direction = broadcast(scene.environment_basis).to_local(path.ray.direction);
    const Vec2<Pack> uv = to_equirectangular(direction);
    const Emitter<Pack> emitter = broadcast(bvh.emitters[scene.lights.environment]);
    light = environment_radiance(environment, uv) *
            share_of_scattered_ray(wave, path, emitter, environment.table().pdf(uv, direction));
  }

  for (const std::uint32_t sun : scene.lights.suns) {
    const Emitter<Pack> emitter = broadcast(bvh.emitters[sun]);
    const Vec3<Pack> aside =
        normalize(pose_at(scene.poses.data(), emitter.track, path.ray.time).z) - path.ray.direction;
    const PackMask inside = escaped && dot(aside, aside) < 2.f * emitter.inner;
    if (!any(inside) || is_hidden(seen, bvh.emitters[sun])) continue;
    const Pack share = share_of_scattered_ray(wave, path, emitter, 1.f / (2 * kPi * emitter.inner));
    light += emitter.strength * select(inside, share * sun_radiance(emitter.inner), 0.f);
  }
  return light;
}

[[gnu::flatten]] Rgb<Pack> light_from_surface(const Wavefront& wave, const PathState<Pack>& path,
                                              const SurfacePoint& point, const BaseParameters<Pack>& base) {
  const LightBvh& bvh = wave.scene.lights.bvh;
  const Pack cosine = -dot(path.ray.direction, point.geometric_normal);
  Pack share = select(cosine > 0.f || has(base.flags, material_flag::kEmitsFromBack), 1.f, 0.f);
  if (any(point.emitter != 0U && path.pdf < kInfinity)) {
    const Emitter<Pack> emitter = gather(bvh.emitters.data(), point.emitter);
    const Pack distance = length(point.position - path.ray.origin);
    const Pack pdf = select(has(emitter.flags, kTriangle), distance * distance / (point.area * abs(cosine) + kTiny),
                            emitter_pdf(wave.scene, emitter, path.ray, distance));
    share = share * share_of_scattered_ray(wave, path, emitter, pdf);
  }
  return select(has(base.flags, material_flag::kUnlit), base.color, base.emission * share);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
