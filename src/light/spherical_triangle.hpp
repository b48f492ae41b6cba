// A triangle as it is seen from a point: sampled evenly by solid angle, in the manner of Arvo (1995).
#pragma once

#include "math/vector.hpp"

namespace sfumato {

/// The corners are unit vectors.
template <class F>
struct SphericalTriangle {
  Vec3<F> apex, from, to;

  /// The solid angle, by the formula of Van Oosterom and Strackee (1983).
  [[nodiscard]] F solid_angle() const {
    return 2.f * atan2(abs(dot(apex, cross(from, to))), 1.f + dot(apex, from) + dot(apex, to) + dot(from, to));
  }

  /// An arc from the apex sweeps along the opposite side until it has covered the solid angle `swept`. The result lies
  /// on that arc, and is uniform over the triangle if `swept` and `u` are uniform.
  [[nodiscard]] Vec3<F> sample(F swept, F u) const {
    // The formula of solid_angle(), solved for the tangent of half the angle along the side, which is rise / run.
    const Vec3<F> along = normalize(to - from * dot(to, from));
    const F sine = sin(0.5f * swept), cosine = cos(0.5f * swept);
    const F rise = (1.f + dot(apex, from)) * sine;
    const F run = abs(dot(apex, cross(from, along))) * cosine - dot(apex, along) * sine;
    const Vec3<F> end = normalize(from * (run * run - rise * rise) + along * (2.f * run * rise));

    const F drop = u * 0.5f * dot(end - apex, end - apex);  // 1 - cos of the angle from the apex
    return apex * (1.f - drop) + normalize(end - apex * dot(end, apex)) * safe_sqrt(drop * (2.f - drop));
  }
};

}  // namespace sfumato
