// The analytic shapes, each spanning [-1, 1] in its own space. A distance is to the nearest hit ahead, in lengths of
// `direction`, and is infinite if there is none.
#pragma once

#include "math/warp.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

/// The stretch of a line that is inside a solid. Empty unless enter <= leave.
template <class F>
struct RayInterval {
  F enter, leave;

  [[nodiscard]] RayInterval within(const RayInterval& other) const {
    return {max(enter, other.enter), min(leave, other.leave)};
  }
  [[nodiscard]] F first_ahead() const {
    return select(enter <= leave && leave > 0.f, select(enter > 0.f, enter, leave), F{kInfinity});
  }
};

/// The interval of a ray between the planes at -1 and 1 of one axis.
template <Lanes F>
RayInterval<F> slab_interval(F origin, F direction) {
  const F inverse_direction = 1.f / copysign(max(abs(direction), kTiny), direction);
  const F a = (-1.f - origin) * inverse_direction;
  const F b = (1.f - origin) * inverse_direction;
  return {min(a, b), max(a, b)};
}

/// The interval of a ray inside the unit sphere. It is measured from the point of closest approach, which stays precise
/// from far away (Haines et al. 2019).
template <Lanes F>
RayInterval<F> sphere_interval(const Vec3<F>& origin, const Vec3<F>& direction) {
  const F inverse_length_squared = 1.f / (dot(direction, direction) + kTiny);
  const F closest = -dot(origin, direction) * inverse_length_squared;
  const Vec3<F> gap = origin + direction * closest;
  const F half_squared = (1.f - dot(gap, gap)) * inverse_length_squared;
  const F half = safe_sqrt(half_squared);
  return {select(half_squared < 0.f, F{kInfinity}, closest - half), closest + half};
}

/// The distance to a sphere of this radius, for a unit `direction`. `origin` is measured from the sphere's centre.
template <Lanes F>
F ball_distance(F radius, const Vec3<F>& origin, const Vec3<F>& direction) {
  const F closest = -dot(origin, direction);
  const Vec3<F> gap = origin + direction * closest;
  const F half_squared = radius * radius - dot(gap, gap);
  if (!any(half_squared >= 0.f)) return kInfinity;
  const F half = sqrt(half_squared);  // NaN for a miss, which makes an empty interval
  return RayInterval<F>{closest - half, closest + half}.first_ahead();
}

template <Lanes F>
F shape_distance(ShapeType type, const Vec3<F>& origin, const Vec3<F>& direction) {
  if (type == ShapeType::kSphere) return sphere_interval(origin, direction).first_ahead();
  if (type == ShapeType::kPlane || type == ShapeType::kDisk) {
    const F distance = -origin.y / direction.y;
    const F x = origin.x + direction.x * distance;
    const F z = origin.z + direction.z * distance;
    const F from_centre = type == ShapeType::kDisk ? x * x + z * z : max(abs(x), abs(z));
    return select(distance > 0.f && from_centre <= 1.f, distance, F{kInfinity});
  }
  const RayInterval<F> around =
      type == ShapeType::kBox
          ? slab_interval(origin.x, direction.x).within(slab_interval(origin.z, direction.z))
          : sphere_interval(Vec3<F>{origin.x, 0.f, origin.z}, Vec3<F>{direction.x, 0.f, direction.z});
  return around.within(slab_interval(origin.y, direction.y)).first_ahead();
}

template <class F>
struct ShapePoint {
  Vec3<F> position;
  Vec3<F> normal;  ///< Outward.
};

template <class U>
auto is_type(U types, ShapeType type) {
  return types == static_cast<std::uint32_t>(type);
}

/// Moves a point that rounding has left near a shape exactly onto it.
template <Lanes F>
ShapePoint<F> snap_to_shape(Uint<F> type, const Vec3<F>& near) {
  const Mask<F> flat = is_type(type, ShapeType::kPlane) || is_type(type, ShapeType::kDisk);
  const Mask<F> box = is_type(type, ShapeType::kBox);
  const Mask<F> cylinder = is_type(type, ShapeType::kCylinder);
  const Vec3<F> size = abs(near);

  // Of a solid's faces, the point is on the one toward which it is farthest out.
  const F sideways = select(box, max(size.x, size.z), sqrt(near.x * near.x + near.z * near.z));
  const Mask<F> on_y = flat || ((box || cylinder) && size.y >= sideways);
  const Mask<F> on_x = box && size.x >= size.z;
  const Vec3<F> across{select(on_y || (box && !on_x), F{0.f}, near.x),
                       select(on_y || is_type(type, ShapeType::kSphere), near.y, F{0.f}),
                       select(on_y || on_x, F{0.f}, near.z)};
  const Vec3<F> normal = select(flat, Vec3<F>{0.f, 1.f, 0.f}, normalize(across));
  return {near - across + select(flat, Vec3<F>{}, normal), normal};
}

/// The faces of a box are numbered -X, +X, -Y, +Y, -Z, +Z.
template <Lanes F>
Uint<F> box_face(const Vec3<F>& normal) {
  return to_uint(2.f * abs(normal.y) + 4.f * abs(normal.z) + 0.5f * (normal.x + normal.y + normal.z) + 1.f);
}

template <class F>
struct ShapeChart {
  Vec2<F> uv;
  Vec3<F> right, up;  ///< The directions of right and up in the texture.
};

/// The texture coordinates of a point on a shape. A flat face carries one whole texture: upright on the sides, and with
/// -Z up on top. A texture wraps once round a sphere or a cylinder, with its centre toward +Z.
template <Lanes F>
ShapeChart<F> chart_shape(Uint<F> type, const ShapePoint<F>& point) {
  const auto& [p, normal] = point;
  const Mask<F> sphere = is_type(type, ShapeType::kSphere);
  const Mask<F> level = abs(normal.y) > 0.5f && !sphere;
  const Vec3<F> right = select(level, Vec3<F>{1.f, 0.f, 0.f}, Vec3<F>{normal.z, 0.f, -normal.x});
  const Vec3<F> up = cross(normal, right);
  Vec2<F> uv{0.5f + 0.5f * dot(p, right), 0.5f - 0.5f * dot(p, up)};

  if (const Mask<F> round = sphere || (is_type(type, ShapeType::kCylinder) && !level); any(round)) {
    const Vec2<F> globe = to_equirectangular(Vec3<F>{p.x, p.y, -p.z});
    uv = {select(round, globe.x, uv.x), select(sphere, globe.y, uv.y)};
  }
  return {uv, right, up};
}

}  // namespace sfumato
