// A pack of rays walks the analytic shapes' BVH together, each ray at its own time.
#pragma once

#include "accel/analytic_bvh.hpp"
#include "accel/box_test.hpp"
#include "geometry/shapes.hpp"
#include "math/ray.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// The distance to `shape`, where it is at each lane's own time.
HWY_INLINE Pack distance_to(const AnalyticShape& shape, const Affine<float>* poses, const Ray<Pack>& ray) {
  using enum AnalyticShape::Test;
  if (shape.test == kBall) {
    return ball_distance(Pack{shape.radius}, ray.origin - broadcast(shape.centre) - broadcast(shape.drift) * ray.time,
                         ray.direction);
  }
  const auto distance_in = [&](const Affine<Pack>& to_local, const Vec3<Pack>& origin) {
    return shape_distance(shape.type, to_local.point(origin), to_local.vector(ray.direction));
  };
  if (shape.test == kPosed) return distance_in(inverse(pose_at(poses, broadcast(shape.track), ray.time)), ray.origin);
  return distance_in(broadcast(shape.to_local),
                     shape.test == kStill ? ray.origin : ray.origin - broadcast(shape.drift) * ray.time);
}

/// Calls `visit(shape, t)` for the shapes that some lane may meet within `t_max`, which `visit` may shorten.
template <class Visit>
HWY_INLINE void for_shapes_along(const AnalyticBvhView& bvh, const Affine<float>* poses, const Ray<Pack>& ray,
                                 const Pack& t_max, Visit visit) {
  const BoxRay<Pack> box_ray = make_box_ray(ray.origin, ray.direction);
  for (std::uint32_t i = 0; i < bvh.nodes.size();) {
    const AnalyticNode& node = bvh.nodes[i];
    if (!any(reaches(box_ray, node.bounds, t_max))) {
      i = node.skip;
      continue;
    }
    for (const AnalyticShape& shape : bvh.shapes.subspan(node.first_shape, node.shape_count)) {
      visit(shape, distance_to(shape, poses, ray));
    }
    ++i;
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
