#pragma once

#include "math/vector.hpp"

namespace sfumato {

/// A node of the light BVH (Conty and Kulla 2018): one light or many, bounded over the whole shutter. Suns and the
/// environment are spheres at kFarAway.
template <class F>
struct LightBvhNode {
  Vec3<F> centre;
  F radius;
  Vec3<F> axis;  ///< It shines no more toward w than dot(axis, w) + spread.
  F spread;
  F intensity;       ///< The luminous intensity in its brightest direction.
  F back;            ///< -1 if it shines along -axis too, and 1 if not.
  Uint<F> children;  ///< The first of two, or 0 for a leaf.
  Uint<F> emitter;   ///< The emitter's number, in a leaf.
};

/// A point to be lit, and the side that it takes light from. A zero normal takes light from both sides.
template <class F>
struct Receiver {
  Vec3<F> position;
  Vec3<F> normal;
};

/// An estimate of the irradiance from `cluster`, which is 0 only if it can give none.
template <Lanes F>
F importance(const LightBvhNode<F>& cluster, const Receiver<F>& receiver) {
  const Vec3<F> toward = cluster.centre - receiver.position;
  const F nearness = rough_rsqrt(max(dot(toward, toward), cluster.radius * cluster.radius + kTiny));
  const F both_sides = 1.f - dot(receiver.normal, receiver.normal);
  const F received = (dot(receiver.normal, toward) + cluster.radius) * nearness + both_sides;
  const F ahead = -dot(cluster.axis, toward);
  const F sent = (max(ahead, ahead * cluster.back) + cluster.radius) * nearness + cluster.spread;
  return cluster.intensity * nearness * nearness * saturate(received + 1e-3f) * saturate(sent + 1e-3f);
}

}  // namespace sfumato
