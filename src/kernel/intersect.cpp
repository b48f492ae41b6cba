#include "kernel/intersect.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// What one call to Embree costs, in surfaces shaded.
constexpr float kEmbreeCost = 4;

using Packet = embree::Packet<kLanes>;
using EmbreeRays = decltype(Packet::RayHit::ray);

EmbreeRays to_embree(const Ray<Pack>& ray, Pack reach, UintPack seed) {
  struct Layout {
    Vec3<Pack> origin;
    Pack start;
    Vec3<Pack> direction;
    Pack time, end;
    UintPack mask, id, flags;
  };
  return std::bit_cast<EmbreeRays>(Layout{ray.origin, 0.f, ray.direction, ray.time, reach, ~0U, seed, 0U});
}

/// Embree must not be given a ray that is NaN or out of its range.
PackMask may_meet(const CompiledScene::Group& group, const Ray<Pack>& ray, Pack reach) {
  const Vec3<Pack> both = ray.origin + ray.direction;
  return dot(both, both) < 1e36f && BoxTest{ray}.reaches(group.meshes->bounds(), reach);
}

void ask_embree(auto function, const MeshBvh& meshes, auto& rays, PackMask wanted, bool coherent) {
  const auto ask = [&](PackMask lanes) {
    const UintPack valid = select(lanes, ~0U, 0U);
    embree::query(function, &valid, meshes.scene(), rays, coherent);
  };
  if (!meshes.has_time_ranges()) return ask(wanted);
  // Embree tests a whole packet against an instance that is there at the time of any one of its rays.
  for_each_lane(wanted, [&](int lane) { ask(lane_numbers() == static_cast<std::uint32_t>(lane)); });
}

/// `hit`, or a nearer one among the group's meshes.
Hit<Pack> meet_meshes(const CompiledScene::Group& group, const EmbreeRays& rays, PackMask wanted, bool coherent,
                      const Hit<Pack>& hit) {
  constexpr std::uint32_t kNone = RTC_INVALID_GEOMETRY_ID;
  Packet::RayHit query;
  query.ray = rays;
  store(kNone, query.hit.geomID);
  store(kNone, query.hit.instID[0]);
  ask_embree(Packet::kIntersect, *group.meshes, query, wanted, coherent);

  const UintPack geometry = load(query.hit.geomID);
  const UintPack instance = load(query.hit.instID[0]);
  const PackMask met = wanted && geometry != kNone;
  const UintPack id = select(met, select(instance == kNone, geometry, instance), 0U);
  const Hit<Pack> nearer{.distance = load(query.ray.tfar),
                         .surface = group.first_surface + gather(group.meshes->member_of_id(), id),
                         .primitive = load(query.hit.primID),
                         .weights = {load(query.hit.u), load(query.hit.v)}};
  return select_words(met, nearer, hit);
}

/// The rays' reach, made negative in the lanes that a mesh blocks.
Pack block_by_meshes(const CompiledScene::Group& group, EmbreeRays rays, PackMask wanted) {
  ask_embree(Packet::kOccluded, *group.meshes, rays, wanted, false);
  return load(rays.tfar);
}

}  // namespace

PackMask is_unblocked(Wavefront& wave, const ShadowRay<Pack>& shadow, PackMask active) {
  wave.rays += count(active);
  Pack reach = select(active, shadow.distance, -1.f);
  for_shapes_along(wave.scene.shapes, wave.scene.poses, shadow.ray, reach,
                   [&](const AnalyticShape&, Pack distance) { reach = select(distance < reach, -1.f, reach); });

  for (const CompiledScene::Group& group : wave.scene.groups) {
    const PackMask wanted = may_meet(group, shadow.ray, reach);
    if (!any(wanted)) continue;
    wave.add_cost(shadow.slot & (kWavefrontSize - 1), kEmbreeCost, wanted);
    reach = block_by_meshes(group, to_embree(shadow.ray, reach, shadow.seed), wanted);
  }
  return reach >= 0.f;
}

[[gnu::flatten]] Hit<Pack> nearest_hit(Wavefront& wave, const Ray<Pack>& ray, UintPack slot, UintPack seed,
                                       PackMask active) {
  wave.rays += count(active);
  Pack nearest = select(active, kInfinity, -1.f);
  UintPack surface = 0U;
  for_shapes_along(wave.scene.shapes, wave.scene.poses, ray, nearest, [&](const AnalyticShape& shape, Pack distance) {
    surface = select(distance < nearest, shape.id, surface);
    nearest = min(distance, nearest);
  });

  Hit<Pack> hit{nearest, surface, 0U, {}};
  for (const CompiledScene::Group& group : wave.scene.groups) {
    const PackMask wanted = may_meet(group, ray, hit.distance);
    if (!any(wanted)) continue;
    wave.add_cost(slot, kEmbreeCost, wanted);
    hit = meet_meshes(group, to_embree(ray, hit.distance, seed), wanted, wave.bounce == 0, hit);
  }
  return hit;
}

[[gnu::flatten]] void add_unblocked_light(Wavefront& wave) {
  wave.shadow_rays.drain([&](const ShadowRay<Pack>& shadow, PackMask active) {
    wave.add_light(shadow.slot, shadow.light, is_unblocked(wave, shadow, active));
  });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
