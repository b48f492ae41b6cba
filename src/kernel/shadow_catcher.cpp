// The camera sees through a shadow catcher, darkened by the share of direct light that is blocked on its way there.
#include "kernel/lighting.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

void catch_shadow(Wavefront& wave, const PathHit<Pack>& arrival, PackMask active) {
  const CompiledScene& scene = wave.scene;
  const PathState<Pack>& path = arrival.path;
  const Pack time = path.ray.time;
  const SurfacePoint point =
      point_at_hit(scene, gather(scene.surfaces.data(), arrival.hit.surface), path.ray, arrival.hit);
  const ShadingFrame<Pack> frame = face(point, -path.ray.direction);
  const Vec3<Pack> origin = point.origin_toward(frame.geometric_normal);
  const Receiver<Pack> receiver{origin, frame.geometric_normal};
  wave.add_cost(path.slot, 1, active);

  Pack unblocked = 0.f;
  const auto seek = [&](const Vec3<Pack>& target, const Rgb<Pack>& light) {
    unblocked = unblocked + luminance(light);
    cast_shadow_ray(wave, shadow_ray(wave, origin, target, time, light, path.slot + kWavefrontSize, path.id), active);
  };

  // It is lit as a white matte surface is: by one ray toward a light, and one at random toward the sky. Only lights
  // that are far away can be met by the second.
  const RootScores scores{wave, receiver, path.cell};
  if (any(scores.total() > 0.f)) {
    const IncomingLight incoming = sample_light(wave, receiver, scores, path.id, time);
    const Pack cosine_pdf = max(dot(incoming.wi, receiver.normal), 0.f) / kPi;
    const PackMask shared = incoming.distance > kFarAway / 2;
    const Pack share = wave.integrator->penumbra ? select(shared, power_heuristic(incoming.pdf, cosine_pdf), 1.f) : 1.f;
    seek(incoming.target, incoming.light * (cosine_pdf * share));
  }
  const Vec3<Pack> local = to_cosine_hemisphere(wave.integrator->sampler.point(path.id, Dimension::kScatter));
  PathState<Pack> scattered = path;
  scattered.ray = {origin, basis_about(receiver.normal).to_world(local), time};
  scattered.pdf = wave.integrator->penumbra ? local.z / kPi : 0.f;
  scattered.receiver_normal = receiver.normal;
  scattered.total_importance = scores.total();
  seek(scattered.ray.at(kFarAway), light_from_afar(wave, scattered, active, Seen::kByScatteredRay));

  const Rgb<Pack> backdrop = light_from_afar(wave, path, active, Seen::kByCamera);
  const float backdrop_alpha = wave.integrator->hides_environment ? 0 : 1;
  Wavefront::scatter(path.slot, backdrop, active, [&](std::uint32_t slot, const Rgb<float>& rgb) {
    wave.samples.catches[slot] = {.backdrop = {rgb.x, rgb.y, rgb.z, backdrop_alpha}, .rays = 1};
    wave.samples.color[slot][3] = 0;
  });
  Wavefront::scatter(path.slot, splat(unblocked), active, [&](std::uint32_t slot, const Vec3<float>& light) {
    wave.samples.catches[slot].unblocked = light.x;
  });
  if (!wave.samples.features.empty()) wave.add_features(path, backdrop, {}, active);
}

}  // namespace

void catch_shadows(Wavefront& wave) {
  wave.at_catcher.drain([&](const PathHit<Pack>& arrival, PackMask active) { catch_shadow(wave, arrival, active); });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
