// The steps that one ray takes through a BVH. Each returns the reference that the ray visits next.
#pragma once

#include <tuple>

#include "accel/traversal.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// Pointers that the steps need, by value, so that they stay in registers while the steps store to memory.
template <bool kAnyHit, bool kInstanced>
struct Steps {
  const AccelView& accel;
  std::span<RayQuery<Pack>> queries;
  std::uint32_t* refs;
  float* distances;

  /// The one lane of a query's word.
  template <class Packed>
  static auto& lane_at(Packed& pack, std::uint32_t query) {
    using Word = std::conditional_t<std::is_same_v<Packed, Pack>, float, std::uint32_t>;
    return reinterpret_cast<Word*>(&pack)[query % kLanes];
  }

  HWY_INLINE std::uint32_t pop(RayState& ray, std::uint32_t top) const {
    ray.top = top - 1;
    return refs[top - 1];
  }

  /// Pushes the children that the ray enters. It goes on with the nearest, or for a shadow ray with the last.
  ///
  /// No step reads an entry that it has just stored: that would wait for the whole unaligned store.
  HWY_INLINE std::uint32_t visit_node(RayState& ray, const float* node, const Interval& inside) const {
    const auto* const children = reinterpret_cast<const std::uint32_t*>(node + kChildRow * kLanes);
    const PackMask hit = inside.is_hit();
    const unsigned hit_lanes = bits_of(hit);
    const std::uint32_t top = ray.top, below = refs[top - 1];
    std::uint32_t lane = std::bit_width(hit_lanes | 1) - 1;
    if constexpr (kAnyHit) {
      store(compress(load(children), hit), refs + top);
    } else {
      const UintPack keys = select(hit, sort_keys(inside.enter), ~0U);
      const UintPack least = min_of_lanes(keys);
      const PackMask later = hit && least != keys;
      lane = first_lane(least) % kLanes;
      store(compress(load(children), later), refs + top);
      store(compress(inside.enter, later), distances + top);
    }
    ray.top = top + std::popcount(hit_lanes) - 1;
    return without_branch(hit_lanes != 0, children[lane], below);
  }

  [[nodiscard]] std::uint32_t surface_of(const PrimitiveId& id, std::uint32_t instance_surface) const {
    return kInstanced ? instance_surface : accel.flat_surfaces[id.mesh];
  }

  /// Takes out the hits at which the surface is not opaque.
  [[nodiscard, gnu::noinline]] PackMask test_alpha(const RayState& ray, PackMask is_hit, Pack u, Pack v,
                                                   const PrimitiveId* ids, std::uint32_t instance_surface) const {
    return opaque_hits(is_hit, {u, v}, [&](int lane, const Vec2<float>& barycentrics) {
      const std::uint32_t surface = surface_of(ids[lane], instance_surface);
      const AlphaTest* const alpha = accel.alpha_tests[surface];
      return alpha == nullptr || alpha->stops(ray.seed, surface, ids[lane].primitive, barycentrics);
    });
  }

  /// Keeps the lowest surface and primitive among `lanes`, all at distance `t`, and any earlier hit at that distance.
  /// So the result does not depend on the shape of the BVH.
  [[gnu::noinline]] void break_tie(RayState& ray, float t, unsigned lanes, const PrimitiveId* ids,
                                   std::uint32_t instance_surface) const {
    const auto rank = [&](const PrimitiveId& id, std::uint32_t surface) {
      return std::pair{surface_of(id, surface), id.primitive};
    };
    Hit<Pack>& earlier = queries[ray.query / kLanes].hit;
    std::pair best{~0U, ~0U};
    if (t == ray.t_max) {
      best = ray.nearest != nullptr
                 ? rank(*ray.nearest, ray.instance_surface)
                 : std::pair{lane_at(earlier.surface, ray.query), lane_at(earlier.primitive, ray.query)};
    }
    for (; lanes != 0; lanes &= lanes - 1) {
      const PrimitiveId& id = ids[std::countr_zero(lanes)];
      if (rank(id, instance_surface) >= best) continue;
      best = rank(id, instance_surface);
      ray.nearest = &id;
      ray.instance_surface = instance_surface;
    }
    ray.t_max = t;
  }

  /// Records the nearest of a leaf's hits. For a shadow ray, any hit sets `t_max` to kNoRay.
  HWY_INLINE void record_hits(RayState& ray, LeafHits hits, const float* leaf, bool has_alpha,
                              std::uint32_t instance_surface) const {
    const PrimitiveId* const ids = ids_of_leaf(leaf);
    const float t_max = ray.t_max;
    hits.is_hit = hits.is_hit && hits.t <= t_max;
    if (has_alpha && any(hits.is_hit)) {
      const auto [u, v] = hits.barycentrics();
      hits.is_hit = test_alpha(ray, hits.is_hit, u, v, ids, instance_surface);
    }
    if constexpr (kAnyHit) {
      ray.t_max = std::bit_cast<float>(without_branch(any(hits.is_hit), bits_of(kNoRay), bits_of(t_max)));
    } else {
      const Pack nearest = min_of_lanes(select(hits.is_hit, hits.t, t_max));
      const unsigned lanes = bits_of(hits.is_hit && hits.t == nearest);
      const unsigned tied = (lanes & (lanes - 1)) | bits_of(hits.is_hit && hits.t == nearest && hits.t == t_max);
      if (tied != 0) [[unlikely]]
        return break_tie(ray, first_lane(nearest), lanes, ids, instance_surface);
      ray.t_max = first_lane(nearest);
      ray.nearest = without_branch(lanes != 0, ids + std::countr_zero(lanes | 1U << kLanes), ray.nearest);
      if constexpr (kInstanced)
        ray.instance_surface = without_branch(lanes != 0, instance_surface, ray.instance_surface);
      __builtin_prefetch(ray.nearest);
    }
  }

  /// After a leaf: a blocked shadow ray is done. Any other drops the top entries that lie beyond its hit.
  HWY_INLINE std::uint32_t leave_leaf(RayState& ray) const {
    if constexpr (kAnyHit) {
      return without_branch(ray.t_max < 0, make_ref(RefKind::kDone, 0), pop(ray, ray.top));
    } else {
      // The lowest of them stays in any case, so that there is one to go on with.
      const std::uint32_t first = ray.top - kLanes;
      const Pack entry = load(distances + first);
      const PackMask kept = entry <= ray.t_max || first_lanes(1);
      const std::uint32_t next = refs[first + std::bit_width(bits_of(kept)) - 1];
      store(compress(load(refs + first), kept), refs + first);
      store(compress(entry, kept), distances + first);
      ray.top = first + count(kept) - 1;
      return next;
    }
  }

  HWY_INLINE void test_flat_leaf(RayState& ray, const float* leaf, std::uint32_t ref) const {
    record_hits(ray, intersect_triangles(broadcast(ray.leaf), load_corners(leaf, ray.leaf.row)), leaf,
                has(ref, kRefHasAlpha), 0);
  }

  /// The corners go to the world, by the arithmetic that fills the flat BVH. Taking the ray to the mesh would be
  /// quicker, but instances that share an edge would not be watertight, and moving a mesh out of the flat BVH would
  /// change bits.
  HWY_INLINE void test_instance_leaf(RayState& ray, const InstanceState& instance, const float* leaf) const {
    const Affine<Pack> pose = broadcast(instance.pose);
    const auto corner = [&](int i) {
      const auto at = [&](const float* rows) {
        return Vec3<Pack>{load(rows), load(rows + kLanes), load(rows + 2 * kLanes)};
      };
      const float* const rows = leaf + 3 * i * kLanes;
      return pose.point(
          instance.leaf_stride == 0 ? at(rows) : mix(at(rows), at(rows + instance.leaf_stride), Pack{instance.blend}));
    };
    const LeafHits hits = instance.radius < 0
                              ? intersect_triangles(broadcast(ray.leaf), {corner(0), corner(1), corner(2)})
                              : intersect_capsules(ray.leaf, {corner(0), corner(1), {}}, instance.radius);
    record_hits(ray, hits, leaf, accel.alpha_tests[instance.surface] != nullptr, instance.surface);
  }

  /// Writes a finished ray's result to its query.
  HWY_INLINE void report(const RayState& ray) const {
    Hit<Pack>& hit = queries[ray.query / kLanes].hit;
    if constexpr (kAnyHit) {
      lane_at(hit.t, ray.query) = ray.t_max;
    } else if (ray.nearest != nullptr) {
      lane_at(hit.t, ray.query) = ray.t_max;
      lane_at(hit.surface, ray.query) = surface_of(*ray.nearest, ray.instance_surface);
      lane_at(hit.primitive, ray.query) = ray.nearest->primitive;
    }
  }

 private:
  /// A choice by masks, which a compiler does not turn into a branch that would often be mispredicted.
  template <class T>
  HWY_INLINE static T without_branch(bool condition, T yes, T no) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const Bits mask = Bits{0} - Bits{condition};
    return std::bit_cast<T>((std::bit_cast<Bits>(yes) & mask) | (std::bit_cast<Bits>(no) & ~mask));
  }
};

template <std::uint32_t kRows>
HWY_INLINE void prefetch_rows(const float* rows) {
#pragma GCC unroll 16
  for (std::uint32_t word = 0; word < kRows * kLanes; word += 16) __builtin_prefetch(rows + word);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
