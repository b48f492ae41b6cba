// Penumbrae: the shapes of lights, sampled as a lit point sees them. A light's pose has its half-widths as x and y
// (for a sphere, its radius), and it shines along -z.
#pragma once

#include "math/affine.hpp"
#include "math/basis.hpp"
#include "math/ray.hpp"
#include "math/warp.hpp"

namespace sfumato {

template <class F>
struct LightSample {
  Vec3<F> wi;
  F distance;
  /// Times the light's strength, this is the irradiance that it gives a surface square to `wi`, as this one sample
  /// estimates it. 0 where the light is out of sight.
  F weight;
  F pdf;  ///< Per solid angle. Infinite for a light of no size.
};

/// Turns a point picked evenly on a flat light into a sample. `area` is the light's normal, as long as its area.
template <Lanes F>
LightSample<F> sample_of_area(const Vec3<F>& to_point, const Vec3<F>& area, Mask<F> two_sided) {
  const F distance_squared = dot(to_point, to_point) + kTiny;
  const F distance = sqrt(distance_squared);
  const Vec3<F> wi = to_point / distance;
  const F shown = -dot(area, wi);
  const F solid_angle = select(two_sided, abs(shown), max(shown, 0.f)) / distance_squared;
  return {wi, distance, solid_angle, 1.f / (solid_angle + kTiny)};
}

/// The normal of a rectangle or disk, as long as its area.
template <Lanes F>
Vec3<F> flat_light_area(const Affine<F>& pose, Mask<F> disk) {
  return pose.normal({0.f, 0.f, -1.f}) * select(disk, F{kPi}, F{4.f});
}

template <Lanes F>
LightSample<F> sample_flat_light(const Affine<F>& pose, Mask<F> disk, Mask<F> two_sided, const Vec3<F>& from,
                                 const Vec2<F>& u) {
  Vec2<F> spot{2.f * u.x - 1.f, 2.f * u.y - 1.f};
  if (any(disk)) spot = select(disk, to_disk(u), spot);
  return sample_of_area(pose.origin - from + pose.x * spot.x + pose.y * spot.y, flat_light_area(pose, disk), two_sided);
}

/// 1 - cos of the half-angle of the cone that a sphere fills; 0 from on or inside it.
template <Lanes F>
F sphere_cap_height(const Affine<F>& pose, const Vec3<F>& from) {
  const Vec3<F> to_centre = pose.origin - from;
  const F sine_squared = dot(pose.x, pose.x) / dot(to_centre, to_centre);
  return select(sine_squared < 0.9999f, sine_squared / (1.f + safe_sqrt(1.f - sine_squared)), F{0.f});
}

template <Lanes F>
LightSample<F> sample_sphere_light(const Affine<F>& pose, const Vec3<F>& from, const Vec2<F>& u) {
  const F height = sphere_cap_height(pose, from);
  const F to_centre = length(pose.origin - from) + kTiny;
  const Vec3<F> local = to_cap(u, height);
  const F aside_squared = square(to_centre) * (square(local.x) + square(local.y));
  return {.wi = basis_about((pose.origin - from) / to_centre).to_world(local),
          .distance = to_centre * local.z - safe_sqrt(dot(pose.x, pose.x) - aside_squared),
          .weight = 2 * kPi * height,
          .pdf = 1.f / (2 * kPi * height + kTiny)};
}

/// A spot fades between the cosines `inner` and `outer`, as in KHR_lights_punctual. A point has both below -1.
template <Lanes F>
LightSample<F> sample_point_light(const Affine<F>& pose, F inner, F outer, const Vec3<F>& from) {
  const Vec3<F> to_light = pose.origin - from;
  const F distance_squared = dot(to_light, to_light) + kTiny;
  const F distance = sqrt(distance_squared);
  const Vec3<F> wi = to_light / distance;
  const F fade = saturate((dot(normalize(pose.z), wi) - outer) / max(inner - outer, 1e-6f));
  return {wi, distance, fade * fade / distance_squared, kInfinity};
}

/// The radiance of a sun of unit irradiance, whose disc is a cap of this `height`.
template <Lanes F>
F sun_radiance(F height) {
  return 1.f / (kPi * height * (2.f - height));
}

template <Lanes F>
LightSample<F> sample_sun(const Affine<F>& pose, F height, const Vec2<F>& u) {
  return {.wi = basis_about(normalize(pose.z)).to_world(to_cap(u, height)),
          .distance = kFarAway,
          .weight = 2.f / (2.f - height),
          .pdf = select(height > 0.f, 1.f / (2 * kPi * height), F{kInfinity})};
}

/// The weight of a sample drawn with density `own`, where another way would draw it with `other` (Veach 1997).
template <Lanes F>
F power_heuristic(F own, F other) {
  return 1.f / (1.f + square(min(other / max(own, kTiny), 1e15f)));
}

}  // namespace sfumato
