// The slab test of rays against boxes, in the two ways that lanes can run: across rays, or across a node's children.
#pragma once

#include "accel/bvh.hpp"
#include "simd/record.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// A ray set up for the slab test. The distance to a plane is `plane * inverse_direction - offset`.
template <class F>
struct BoxRay {
  Vec3<F> inverse_direction;
  Vec3<F> near_offset, far_offset;  ///< They differ by the uncertainty of the origin, so the test errs toward a hit.
  Vec3<Uint<F>> near_row;           ///< Words from a node's start to the planes that the ray meets first.
};

/// `margin` is how far the origin may be off. The direction need not be a unit vector.
HWY_INLINE BoxRay<Pack> make_box_ray(const Vec3<Pack>& origin, const Vec3<Pack>& direction, const Vec3<Pack>& margin) {
  const Pack least = kTiny * max_part(abs(direction));
  const auto invert = [&](Pack part) { return 1.f / copysign(max(abs(part), least), part); };
  const Vec3<Pack> inverse{invert(direction.x), invert(direction.y), invert(direction.z)};
  const Vec3<Pack> offset = origin * inverse, slack = margin * abs(inverse);
  const auto row = [](Pack part, std::uint32_t axis) {
    return select(part < 0.f, UintPack{(2 * axis + 1) * kLanes}, UintPack{2 * axis * kLanes});
  };
  return {inverse, offset + slack, offset - slack, {row(inverse.x, 0), row(inverse.y, 1), row(inverse.z, 2)}};
}

HWY_INLINE BoxRay<Pack> make_box_ray(const Vec3<Pack>& origin, const Vec3<Pack>& direction) {
  return make_box_ray(origin, direction, abs(origin) * kBoxRounding);
}

/// False for a ray that is not a number, or whose distances overflow.
HWY_INLINE PackMask is_traceable(const BoxRay<Pack>& ray) {
  const Vec3<Pack> size = abs(ray.near_offset) + abs(ray.far_offset);
  return size.x + size.y + size.z < kInfinity;
}

/// Where a ray is inside a box.
struct Interval {
  Pack enter, leave;

  [[nodiscard]] PackMask is_hit() const { return enter <= leave; }
};

HWY_INLINE Interval clip(const Vec3<Pack>& near, const Vec3<Pack>& far, Pack t_max) {
  return {max(max(near.x, near.y), max(near.z, 0.f)), min(min(far.x, far.y), min(far.z, t_max))};
}

HWY_INLINE Vec3<Pack> distances_to(const Vec3<Pack>& planes, const Vec3<Pack>& inverse_direction,
                                   const Vec3<Pack>& offset) {
  return {multiply_subtract(planes.x, inverse_direction.x, offset.x),
          multiply_subtract(planes.y, inverse_direction.y, offset.y),
          multiply_subtract(planes.z, inverse_direction.z, offset.z)};
}

/// A pack of rays against one box.
HWY_INLINE PackMask reaches(const BoxRay<Pack>& rays, const Bounds<float>& box, Pack t_max) {
  const Vec3<Pack>& inverse = rays.inverse_direction;
  const auto planes = [&](const Vec3<float>& forward, const Vec3<float>& backward) {
    return Vec3<Pack>{select(inverse.x < 0.f, backward.x, Pack{forward.x}),
                      select(inverse.y < 0.f, backward.y, Pack{forward.y}),
                      select(inverse.z < 0.f, backward.z, Pack{forward.z})};
  };
  return clip(distances_to(planes(box.low, box.high), inverse, rays.near_offset),
              distances_to(planes(box.high, box.low), inverse, rays.far_offset), t_max)
      .is_hit();
}

/// The planes of a node's children that a ray meets first, or last. `row(word)` loads a row of the node.
template <bool kFar, class Row>
HWY_INLINE Vec3<Pack> child_planes(const Vec3<std::uint32_t>& near_row, Row row) {
  constexpr std::uint32_t kOther = kFar ? kLanes : 0;
  return {row(near_row.x ^ kOther), row(near_row.y ^ kOther), row(near_row.z ^ kOther)};
}

/// One ray against all the children of a node.
template <class Row>
HWY_INLINE Interval intersect_children(const BoxRay<float>& ray, float t_max, Row row) {
  const Vec3<Pack> inverse = broadcast(ray.inverse_direction);
  return clip(distances_to(child_planes<false>(ray.near_row, row), inverse, broadcast(ray.near_offset)),
              distances_to(child_planes<true>(ray.near_row, row), inverse, broadcast(ray.far_offset)), t_max);
}

/// Distinct integers in the order of these distances, which are not negative. Their lowest bits are the lanes' numbers.
HWY_INLINE UintPack sort_keys(Pack distances) {
  return (std::bit_cast<UintPack>(distances) & (0x80000000U - kLanes)) | lane_numbers();
}

HWY_INLINE const float* node_at(const float* nodes, std::uint32_t ref) {
  return nodes + std::size_t{ref >> kRefIndexShift} * (kNodeRows * kLanes);
}

HWY_INLINE const float* leaf_at(const float* leaves, std::uint32_t ref) {
  return leaves + std::size_t{ref >> kRefIndexShift} * (kLeafRows * kLanes);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
