// One ray against all the primitives of a leaf. Files that use this are compiled with -ffp-contract=off: two triangles
// must round their common edge in the same way, and a fused multiply-add would round its two products differently.
#pragma once

#include <array>

#include "accel/bvh.hpp"
#include "geometry/shapes.hpp"
#include "math/ray.hpp"
#include "simd/record.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// A ray in axes that are rotated so that it runs most along z (Woop, Benthin and Wald 2013).
template <class F>
struct LeafRay {
  Vec3<F> origin, direction;
  Vec2<F> slope;      ///< Of x and y against z.
  Vec3<Uint<F>> row;  ///< Words from a corner's first row to those that hold the rotated x, y and z.
};

/// From the world's axes to those of a ray with these rows.
HWY_INLINE Vec3<Pack> to_ray_axes(const Vec3<Pack>& v, const Vec3<UintPack>& row) {
  return select(row.z == 0U, Vec3<Pack>{v.y, v.z, v.x}, select(row.y == 0U, Vec3<Pack>{v.z, v.x, v.y}, v));
}

HWY_INLINE LeafRay<Pack> make_leaf_ray(const Ray<Pack>& ray) {
  const Vec3<Pack> size = abs(ray.direction);
  const PackMask along_x = size.x > max(size.y, size.z), along_y = size.y > size.z;
  const auto row = [&](std::uint32_t axis) {
    const auto rotated = [&](std::uint32_t by) { return UintPack{(axis + by) % 3 * kLanes}; };
    return select(along_x, rotated(1), select(along_y, rotated(2), rotated(0)));
  };
  const Vec3<UintPack> rows{row(0), row(1), row(2)};
  const Vec3<Pack> direction = to_ray_axes(ray.direction, rows);
  return {to_ray_axes(ray.origin, rows), direction, {direction.x / direction.z, direction.y / direction.z}, rows};
}

/// The corners of a leaf's primitives, in the ray's axes.
using LeafCorners = std::array<Vec3<Pack>, 3>;

struct LeafHits {
  Pack t;
  PackMask is_hit;     ///< Ahead of the origin, at any distance.
  Vec3<Pack> edges{};  ///< In proportion to a triangle's barycentric coordinates.

  [[nodiscard]] Vec2<Pack> barycentrics() const {
    return Vec2<Pack>{edges.y, edges.z} * (1.f / (edges.x + edges.y + edges.z));
  }
};

/// Where a point at `offset` from the ray's origin lies, as seen along the ray.
HWY_INLINE Vec2<Pack> project(const LeafRay<Pack>& ray, const Vec3<Pack>& offset) {
  return {multiply_subtract(offset.z, ray.slope.x, offset.x), multiply_subtract(offset.z, ray.slope.y, offset.y)};
}

/// For each corner of a projected triangle, twice the signed area that the opposite edge spans with the ray.
HWY_INLINE Vec3<Pack> edge_functions(const std::array<Vec2<Pack>, 3>& corners) {
  const auto edge = [&](int from, int to) { return corners[from].x * corners[to].y - corners[from].y * corners[to].x; };
  return {edge(1, 2), edge(2, 0), edge(0, 1)};
}

/// Lanes may run across triangles or across rays.
///
/// Watertight: the ray becomes a point in a plane, and the sign of an edge function there is right or zero, whichever
/// triangle asks. The distance comes from the triangle's plane, which keeps a wide floor exact along its normal.
HWY_INLINE LeafHits intersect_triangles(const LeafRay<Pack>& ray, const LeafCorners& corners) {
  const Vec3<Pack> a = corners[0] - ray.origin;
  const Vec3<Pack> edges =
      edge_functions({project(ray, a), project(ray, corners[1] - ray.origin), project(ray, corners[2] - ray.origin)});
  const Pack least = min_part(edges), most = max_part(edges);

  const Vec3<Pack> to_b = corners[1] - corners[0], to_c = corners[2] - corners[0];
  const Vec3<Pack> normal{multiply_subtract(to_b.y, to_c.z, to_b.z * to_c.y),
                          multiply_subtract(to_b.z, to_c.x, to_b.x * to_c.z),
                          multiply_subtract(to_b.x, to_c.y, to_b.y * to_c.x)};
  const auto along_normal = [&](const Vec3<Pack>& v) {
    return multiply_add(v.x, normal.x, multiply_add(v.y, normal.y, v.z * normal.z));
  };
  const Pack t = along_normal(a) / along_normal(ray.direction);
  // Exactly one of the two holds inside. Both do for a triangle of no area, or one that is seen edge-on.
  return {t, ((least >= 0.f) != (most <= 0.f)) && t > 0.f, edges};
}

/// A leaf's corners as they are stored, for a ray with these rows.
HWY_INLINE LeafCorners load_corners(const float* leaf, const Vec3<std::uint32_t>& row) {
  const auto corner = [&](const float* rows) {
    return Vec3<Pack>{load(rows + row.x), load(rows + row.y), load(rows + row.z)};
  };
  return {corner(leaf), corner(leaf + 3 * kLanes), corner(leaf + 6 * kLanes)};
}

HWY_INLINE const PrimitiveId* ids_of_leaf(const float* leaf) {
  return reinterpret_cast<const PrimitiveId*>(leaf + kIdRow * kLanes);
}

/// The alpha test: those of the hits for which `stops(lane, barycentrics)` holds.
template <class Stops>
PackMask opaque_hits(PackMask is_hit, const Vec2<Pack>& barycentrics, Stops stops) {
  const PerLane<float> u = lanes_of(barycentrics.x), v = lanes_of(barycentrics.y);
  PackMask opaque{};
  for_each_lane(is_hit, [&](int lane) {
    if (stops(lane, Vec2<float>{u[lane], v[lane]}))
      opaque = opaque || lane_numbers() == static_cast<std::uint32_t>(lane);
  });
  return opaque;
}

/// Points and lines, as capsules about the segment between their first two corners.
HWY_INLINE LeafHits intersect_capsules(const LeafRay<float>& ray, const LeafCorners& corners, float radius) {
  const Vec3<Pack> direction = broadcast(ray.direction), origin = broadcast(ray.origin);
  const Vec3<Pack> from_start = origin - corners[0], segment = corners[1] - corners[0];
  Pack t = ball_distance(Pack{radius}, from_start, direction);
  if (const Pack size = length(segment); any(size > 0.f)) {
    // Seen along the axis, the side is a circle.
    const Vec3<Pack> axis = segment / size;
    const Vec3<Pack> across = direction - axis * dot(direction, axis);
    const Pack speed = length(across);
    const Pack to_side = ball_distance(Pack{radius}, from_start - axis * dot(from_start, axis), across / speed) / speed;
    const Pack height = dot(from_start + direction * to_side, axis);
    t = min(t, ball_distance(Pack{radius}, origin - corners[1], direction));
    t = select(height > 0.f && height < size && to_side < t, to_side, t);
  }
  return {t, t < kInfinity};
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
