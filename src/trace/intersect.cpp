#include "trace/intersect.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// What one call to Embree costs, in surfaces shaded.
constexpr float kEmbreeCost = 4;

/// A pack of rays, to be handed to Embree one at a time.
class SingleRays {
 public:
  SingleRays(const Ray<Pack>& ray, UintPack seed) : words_(std::bit_cast<Words>(ray)), seeds_(lanes_of(seed)) {}

  [[nodiscard]] RTCRay ray(int lane, float distance) const {
    const auto at = [&](int word) { return words_[word][lane]; };
    return {at(0), at(1), at(2), 0, at(3), at(4), at(5), at(6), distance, ~0U, seeds_[lane], 0};
  }

 private:
  using Words = std::array<PerLane<float>, kWords<Ray>>;
  Words words_;
  PerLane<std::uint32_t> seeds_;
};

void meet_meshes(const CompiledScene::Group& group, const SingleRays& rays, PackMask wanted, Hit<Pack>& hit) {
  PerLane<float> distances = lanes_of(hit.distance), u = lanes_of(hit.weights.x), v = lanes_of(hit.weights.y);
  PerLane<std::uint32_t> surfaces = lanes_of(hit.surface), primitives = lanes_of(hit.primitive);
  for_each_lane(wanted, [&](int lane) {
    RTCRayHit query;
    query.ray = rays.ray(lane, distances[lane]);
    query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    embree::intersect(group.meshes->scene(), query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return;
    distances[lane] = query.ray.tfar;
    surfaces[lane] = group.first_surface + group.meshes->member_hit(query.hit);
    primitives[lane] = query.hit.primID;
    u[lane] = query.hit.u;
    v[lane] = query.hit.v;
  });
  hit = {load(distances.data()), load(surfaces.data()), load(primitives.data()), {load(u.data()), load(v.data())}};
}

/// `reach`, made negative in the lanes that a mesh blocks.
Pack block_by_meshes(const CompiledScene::Group& group, const SingleRays& rays, PackMask wanted, Pack reach) {
  PerLane<float> distances = lanes_of(reach);
  for_each_lane(wanted, [&](int lane) {
    RTCRay query = rays.ray(lane, distances[lane]);
    embree::occlude(group.meshes->scene(), query);
    distances[lane] = query.tfar;
  });
  return load(distances.data());
}

}  // namespace

PackMask is_unblocked(Wave& wave, const ShadowRay<Pack>& shadow, PackMask active) {
  wave.rays += count(active);
  Pack reach = select(active, shadow.distance, -1.f);
  for_shapes_along(wave.scene.shapes, wave.scene.poses, shadow.ray, reach,
                   [&](const SimpleShape&, Pack distance) { reach = select(distance < reach, -1.f, reach); });

  for (const CompiledScene::Group& group : wave.scene.groups) {
    const PackMask wanted = BoxTest{shadow.ray}.reaches(group.meshes->bounds(), reach);
    if (!any(wanted)) continue;
    wave.add_cost(shadow.slot & (kWaveSize - 1), kEmbreeCost, wanted);
    reach = block_by_meshes(group, {shadow.ray, shadow.seed}, wanted, reach);
  }
  return reach >= 0.f;
}

Hit<Pack> nearest_hit(Wave& wave, const Ray<Pack>& ray, UintPack slot, UintPack seed, PackMask active) {
  wave.rays += count(active);
  Pack nearest = select(active, kInfinity, -1.f);
  UintPack surface = 0U;
  for_shapes_along(wave.scene.shapes, wave.scene.poses, ray, nearest, [&](const SimpleShape& shape, Pack distance) {
    surface = select(distance < nearest, shape.id, surface);
    nearest = min(distance, nearest);
  });

  Hit<Pack> hit{nearest, surface, 0U, {}};
  for (const CompiledScene::Group& group : wave.scene.groups) {
    const PackMask wanted = BoxTest{ray}.reaches(group.meshes->bounds(), hit.distance);
    if (!any(wanted)) continue;
    wave.add_cost(slot, kEmbreeCost, wanted);
    meet_meshes(group, {ray, seed}, wanted, hit);
  }
  return hit;
}

void add_unblocked_light(Wave& wave) {
  wave.shadow_rays.drain([&](const ShadowRay<Pack>& shadow, PackMask active) {
    wave.add_light(shadow.slot, shadow.light, is_unblocked(wave, shadow, active));
  });
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
