// A pack of camera rays walks the flat BVH together. One conservative test stands for all its rays against all of a
// node's children, or all of a leaf's triangles (Wald, Boulos and Shirley 2007). What passes is tested ray by ray, in
// lanes, by the same arithmetic as any other ray.
#pragma once

#include "accel/accel_view.hpp"
#include "accel/box_test.hpp"
#include "accel/leaf_test.hpp"
#include "accel/ray_query.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

class RayPacket {
 public:
  /// The packet has the `active` lanes, of which there is at least one.
  RayPacket(const Ray<Pack>& ray, const BoxRay<Pack>& box_rays, const LeafRay<Pack>& leaf_rays, PackMask active)
      : box_rays_(box_rays), leaf_rays_(leaf_rays), active_(active) {
    const int first = std::countr_zero(bits_of(active));
    near_row_ = std::bit_cast<Vec3<std::uint32_t>>(lane_of(std::bit_cast<Vec3<Pack>>(box_rays.near_row), first));
    const LeafRay<float> reference = lane_of(leaf_rays, first);
    leaf_row_ = reference.row;
    is_coherent_ = !any(active && (box_rays.near_row.x != near_row_.x || box_rays.near_row.y != near_row_.y ||
                                   box_rays.near_row.z != near_row_.z || leaf_rays.row.z != leaf_row_.z));
    if (!is_coherent_) return;

    const auto most = [&](Pack x) { return -min_of_lanes(select(active, -x, kInfinity)); };
    for (const auto axis : {&Vec3<Pack>::x, &Vec3<Pack>::y, &Vec3<Pack>::z}) {
      const Pack inverse = box_rays.inverse_direction.*axis;
      const Pack sign = copysign(Pack{1.f}, most(inverse));
      const Pack ahead = ray.origin.*axis * sign, margin = abs(ahead) * (2 * kBoxRounding);
      const Pack least_inverse = -most(-abs(inverse)) * (1 - kBoxRounding),
                 most_inverse = most(abs(inverse)) * (1 + kBoxRounding);
      near_inverse_.*axis = least_inverse * sign;
      far_inverse_.*axis = most_inverse * sign;
      near_offset_.*axis = most(ahead + margin) * least_inverse;
      far_offset_.*axis = -most(margin - ahead) * most_inverse;
    }
    reference_ = broadcast(reference);
    const Vec2<Pack> turn = leaf_rays.slope - reference_.slope;
    slope_spread_ = most(max(abs(turn.x), abs(turn.y))) + 4 * kBoxRounding;
    origin_spread_ = 2.f * most(max_part(abs(leaf_rays.origin - reference_.origin)));
  }

  /// False if the rays differ in the signs of their directions or in their main axis, so that one test cannot bound
  /// them.
  [[nodiscard]] bool is_coherent() const { return is_coherent_; }

  /// `stack` has room for the BVH's deepest. It holds the places of children in nodes, not their references.
  void trace(const AccelView& accel, RayQuery<Pack>& query, std::uint32_t* stack) const {
    const BvhView& bvh = accel.flat;
    Hit<Pack> hit = query.hit;
    for (std::uint32_t* top = push_children(bvh, bvh.root, hit.t, stack); top > stack;) {
      const std::uint32_t place = *--top;
      const float* const child = bvh.nodes + std::size_t{place / kLanes} * (kNodeRows * kLanes) + place % kLanes;
      const auto plane = [&](std::uint32_t word) { return Pack{child[word]}; };
      const Vec3<Pack>& inverse = box_rays_.inverse_direction;
      const PackMask entering =
          active_ && clip(distances_to(child_planes<false>(near_row_, plane), inverse, box_rays_.near_offset),
                          distances_to(child_planes<true>(near_row_, plane), inverse, box_rays_.far_offset), hit.t)
                         .is_hit();
      if (!any(entering)) continue;
      const std::uint32_t ref = bits_of(child[kChildRow * kLanes]);
      if (kind_of_ref(ref) == RefKind::kNode) {
        top = push_children(bvh, ref, select(entering, hit.t, 0.f), top);
      } else {
        intersect_leaf(accel, ref, query.seed, entering, hit);
      }
    }
    query.hit = hit;
  }

 private:
  /// Pushes the children that any ray may enter, the nearest last. Returns the new top.
  std::uint32_t* push_children(const BvhView& bvh, std::uint32_t ref, Pack t_max, std::uint32_t* top) const {
    const auto row = [node = node_at(bvh.nodes, ref)](std::uint32_t word) { return load(node + word); };
    const Interval inside =
        clip(distances_to(child_planes<false>(near_row_, row), near_inverse_, near_offset_),
             distances_to(child_planes<true>(near_row_, row), far_inverse_, far_offset_), -min_of_lanes(-t_max));
    const UintPack keys = select(inside.is_hit(), sort_keys(inside.enter), 0U);
    const PerLane<std::uint32_t> key_of = lanes_of(keys);
    for_each_lane(inside.is_hit(), [&](int lane) {
      top[count(UintPack{key_of[lane]} < keys)] = (ref >> kRefIndexShift) * kLanes + lane;
    });
    return top + count(inside.is_hit());
  }

  /// The triangles that come near enough to the reference ray, as seen along it, for some ray to hit them.
  [[nodiscard]] PackMask candidates(const float* leaf) const {
    const LeafCorners corners = load_corners(leaf, leaf_row_);
    std::array<Vec2<Pack>, 3> flat;
    Pack depth = 0.f;
    for (int i = 0; i < 3; ++i) {
      flat[i] = project(reference_, corners[i] - reference_.origin);
      depth = max(depth, abs(corners[i].z - reference_.origin.z));
    }
    const Vec3<Pack> xs{flat[0].x, flat[1].x, flat[2].x}, ys{flat[0].y, flat[1].y, flat[2].y};
    const auto lengths = [](const Vec3<Pack>& v) { return abs(Vec3<Pack>{v.y - v.z, v.z - v.x, v.x - v.y}); };
    const Vec3<Pack> sizes = lengths(xs) + lengths(ys);
    const Pack radius = (depth + origin_spread_) * slope_spread_ + origin_spread_ + 4 * kBoxRounding * max_part(sizes);
    const Vec3<Pack> edges = edge_functions(flat), slack = sizes * radius;
    return max(min_part(xs), min_part(ys)) <= radius && min(max_part(xs), max_part(ys)) >= -radius &&
           (min_part(edges + slack) >= 0.f || max_part(edges - slack) <= 0.f);
  }

  void intersect_leaf(const AccelView& accel, std::uint32_t ref, UintPack seeds, PackMask entering,
                      Hit<Pack>& hit) const {
    const float* const leaf = leaf_at(accel.flat.leaves, ref);
    for_each_lane(candidates(leaf), [&](int lane) {
      const auto corner = [&](const float* rows) {
        return Vec3<Pack>{rows[leaf_row_.x], rows[leaf_row_.y], rows[leaf_row_.z]};
      };
      const LeafHits hits = intersect_triangles(
          leaf_rays_, {corner(leaf + lane), corner(leaf + 3 * kLanes + lane), corner(leaf + 6 * kLanes + lane)});
      const PrimitiveId& id = ids_of_leaf(leaf)[lane];
      const std::uint32_t surface = accel.flat_surfaces[id.mesh];
      const PackMask wins_tie =
          UintPack{surface} < hit.surface || (hit.surface == surface && UintPack{id.primitive} < hit.primitive);
      PackMask is_nearer = entering && hits.is_hit && (hits.t < hit.t || (hits.t == hit.t && wins_tie));
      if (has(ref, kRefHasAlpha) && accel.alpha_tests[surface] != nullptr) {
        is_nearer = opaque_hits(is_nearer, hits.barycentrics(), [&](int ray, const Vec2<float>& barycentrics) {
          return accel.alpha_tests[surface]->stops(lanes_of(seeds)[ray], surface, id.primitive, barycentrics);
        });
      }
      hit = select_words(is_nearer, Hit<Pack>{hits.t, surface, id.primitive}, hit);
    });
  }

  const BoxRay<Pack>& box_rays_;
  const LeafRay<Pack>& leaf_rays_;
  PackMask active_;
  Vec3<std::uint32_t> near_row_, leaf_row_;
  bool is_coherent_;

  // The rest is the same in every lane.
  Vec3<Pack> near_inverse_, near_offset_;  ///< They give the least distance of any ray to a near plane.
  Vec3<Pack> far_inverse_, far_offset_;    ///< And these the greatest to a far one.
  LeafRay<Pack> reference_;                ///< The first ray.
  Pack slope_spread_, origin_spread_;      ///< At a depth z, no ray is farther from it than z * slope + origin.
};

}  // namespace SFUMATO_ISA
}  // namespace sfumato
