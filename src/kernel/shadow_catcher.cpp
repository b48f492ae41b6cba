// The camera sees through a shadow catcher, darkened by the fraction of direct light that is blocked on its way there.
#include "kernel/lighting.hpp"
#include "kernel/shadow_rays.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

void catch_shadow(Wavefront& wave, const PathHit<Pack>& hit, PackMask active) {
  const IntegratorSettings& integrator = *wave.integrator;
  const PathState<Pack>& path = hit.path;
  const SurfacePoint point = point_at_hit(wave.scene, gather(wave.scene.surfaces, hit.hit.surface), path.ray, hit.hit);
  const Vec3<Pack> normal = shading_frame(point, -path.ray.direction).geometric_normal;
  const Receiver<Pack> receiver{point.origin_toward(normal), normal};
  wave.add_cost(path.slot, 0U, active);

  Pack unblocked = 0.f;
  const auto seek = [&](const Vec3<Pack>& target, const Rgb<Pack>& light) {
    unblocked = unblocked + luminance(light);
    queue_shadow_ray(wave, path, path.id, receiver.position, target, light, path.slot + wave.samples.count, active);
  };

  // It is lit as a white matte surface is: by one ray toward a light, and one cosine-weighted ray toward the
  // environment. Only lights that are far away can be met by the second.
  const RootImportances importances{wave, receiver, path.cell};
  if (any(importances.total() > 0.f)) {
    const IncomingLight incoming = sample_light(wave, receiver, importances, path.id, 0U, path.ray.time);
    const Pack cosine_pdf = max(dot(incoming.wi, normal), 0.f) / kPi;
    const PackMask is_distant = incoming.distance > kFarAway / 2;
    const Pack weight = integrator.penumbra ? select(is_distant, power_heuristic(incoming.pdf, cosine_pdf), 1.f) : 1.f;
    seek(incoming.target, incoming.light * (cosine_pdf * weight));
  }
  const Vec3<Pack> local = to_cosine_hemisphere(integrator.sampler.point(path.id, Dimension::kScatter));
  PathState<Pack> scattered = path;
  scattered.ray = {receiver.position, basis_about(normal).to_world(local), path.ray.time};
  scattered.pdf = integrator.penumbra ? local.z / kPi : 0.f;
  scattered.receiver_normal = normal;
  scattered.total_importance = importances.total();
  seek(scattered.ray.at(kFarAway), distant_emission(wave, scattered, active, RayOrigin::kSurface));

  const Rgb<Pack> backdrop = distant_emission(wave, path, active, RayOrigin::kCamera);
  const float backdrop_alpha = integrator.hides_environment ? 0 : 1;
  const PerLane<float> unblocked_lanes = lanes_of(unblocked);
  const PerLane<std::uint32_t> slots = lanes_of(path.slot);
  Wavefront::for_each_slot(lane_numbers(), backdrop, active, [&](std::uint32_t lane, const Rgb<float>& rgb) {
    wave.samples.catches[slots[lane]] = {
        .backdrop = {rgb.x, rgb.y, rgb.z, backdrop_alpha}, .rays = 1, .unblocked = unblocked_lanes[lane]};
    wave.samples.color[slots[lane]][3] = 0;
  });
  wave.add_features(path, backdrop, {}, active && has(path.flags, path_flag::kSeeksFeatures));
}

}  // namespace

[[gnu::flatten]] void catch_shadows(Wavefront& wave) {
  wave.hits_on_catcher.drain([&](const PathHit<Pack>& hit, PackMask active) { catch_shadow(wave, hit, active); });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
