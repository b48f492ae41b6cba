#pragma once

#include "geometry/shapes.hpp"
#include "kernel/wavefront.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// A ray, set up to be tested against many boxes.
class BoxTest {
 public:
  explicit BoxTest(const Ray<Pack>& ray)
      : origin_(ray.origin), pace_{pace(ray.direction.x), pace(ray.direction.y), pace(ray.direction.z)} {}

  [[nodiscard]] HWY_INLINE PackMask reaches(const Bounds<float>& box, Pack distance) const {
    const Vec3<Pack> a = (broadcast(box.low) - origin_) * pace_;
    const Vec3<Pack> b = (broadcast(box.high) - origin_) * pace_;
    return max(max_part(min(a, b)), 0.f) <= min(min_part(max(a, b)) * 1.000001f, distance);
  }

 private:
  static Pack pace(Pack direction) { return 1.f / copysign(max(abs(direction), kTiny), direction); }

  Vec3<Pack> origin_;
  Vec3<Pack> pace_;
};

/// The distance to `shape`, where it is at each lane's own time.
HWY_INLINE Pack distance_to(const AnalyticShape& shape, const PoseTable& poses, const Ray<Pack>& ray) {
  using enum AnalyticShape::Test;
  if (shape.test == kBall) {
    return ball_distance(Pack{shape.radius}, ray.origin - broadcast(shape.centre) - broadcast(shape.drift) * ray.time,
                         ray.direction);
  }
  const auto distance_in = [&](const Affine<Pack>& to_local, const Vec3<Pack>& origin) {
    return shape_distance(shape.type, to_local.point(origin), to_local.vector(ray.direction));
  };
  if (shape.test == kPosed) {
    return distance_in(inverse(pose_at(poses.data(), broadcast(shape.track), ray.time)), ray.origin);
  }
  return distance_in(broadcast(shape.to_local),
                     shape.test == kStill ? ray.origin : ray.origin - broadcast(shape.drift) * ray.time);
}

/// Calls `visit(shape, distance)` for the shapes that some lane may meet within `reach`, which `visit` may shorten.
/// A lane whose reach is negative is idle.
template <class Visit>
HWY_INLINE void for_shapes_along(const AnalyticBvh& set, const PoseTable& poses, const Ray<Pack>& ray,
                                 const Pack& reach, Visit visit) {
  const BoxTest boxes{ray};
  for (std::uint32_t i = 0; i < set.nodes.size();) {
    const AnalyticBvh::Node& node = set.nodes[i];
    if (!any(boxes.reaches(node.bounds, reach))) {
      i = node.skip;
      continue;
    }
    for (const AnalyticShape& shape : std::span{set.shapes}.subspan(node.first_shape, node.shape_count)) {
      visit(shape, distance_to(shape, poses, ray));
    }
    ++i;
  }
}

/// Simple shapes first, across lanes; then Embree, for just the lanes that reach a mesh's bounds before that.
Hit<Pack> nearest_hit(Wavefront& wave, const Ray<Pack>& ray, UintPack slot, UintPack seed, PackMask active);

PackMask is_unblocked(Wavefront& wave, const ShadowRay<Pack>& shadow, PackMask active);

}  // namespace SFUMATO_ISA
}  // namespace sfumato
