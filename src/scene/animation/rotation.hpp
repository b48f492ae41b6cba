#pragma once

#include "math/affine.hpp"
#include "sfumato/model.hpp"

namespace sfumato {

using Point = Vec3<double>;
using Transform = Affine<double>;

/// About the direction of `turn`, by its length in degrees.
Transform rotation_by(const Point& turn);

/// Degrees about X, then Y, then Z, all fixed axes.
Transform rotation_from_angles(const Point& degrees);

/// The inverses of rotation_by() and rotation_from_angles().
Point turn_of(const Transform& rotation);
Point angles_of(const Transform& rotation);

/// Turns local -Z to `forward`, with +Y toward `up`. If those two are in line, local +X is world +X.
Transform rotation_toward(const Point& forward, const Point& up);

/// Between unit quaternions, at a steady rate and the short way round (Shoemake 1985).
Double4 slerp(const Double4& from, Double4 to, double share);

/// The quaternion need not be of unit length.
Transform to_affine(const Trs& trs);

}  // namespace sfumato
