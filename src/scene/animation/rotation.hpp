#pragma once

#include "math/affine.hpp"
#include "sfumato/model.hpp"

namespace sfumato {

using Point = Vec3<double>;
using Transform = Affine<double>;

/// A rotation about the direction of `turn`, by its length in degrees.
Transform rotation_by(const Point& turn);

/// A rotation by Euler angles in degrees: about X, then Y, then Z, all fixed axes.
Transform rotation_from_angles(const Point& degrees);

/// A rotation's quaternion, times some factor that is not 0.
Double4 scaled_quaternion_of(const Transform& rotation);

/// The inverses of rotation_by() and rotation_from_angles().
Point turn_of(const Transform& rotation);
Point angles_of(const Transform& rotation);

/// Turns local -Z to `forward`, with +Y toward `up`. If those two are in line, local +X is world +X.
Transform rotation_toward(const Point& forward, const Point& up);

/// Spherical interpolation between unit quaternions, the short way round (Shoemake 1985).
Double4 slerp(const Double4& from, Double4 to, double fraction);

/// The matrix of a translation, rotation and scale. The quaternion need not be of unit length.
Transform to_affine(const Trs& trs);

}  // namespace sfumato
