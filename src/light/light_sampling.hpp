// Sampling each shape of light, as a lit point sees it. A light's pose has its half-widths as x and y
// (for a sphere, its radius), and it shines along -z.
#pragma once

#include "light/spherical_triangle.hpp"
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
  F pdf;  ///< The density per solid angle. Infinite for a light of no size.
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

/// A rectangle, a disk or a triangle, as offsets from the lit point. Polygons that fill much of the view are sampled by
/// solid angle. The others are sampled by area, which is then nearly as good and several times cheaper.
template <class F>
class FlatLight {
 public:
  static constexpr float kMinSolidAngle = 0.5f;

  /// A polygon has the corners `corner`, `corner + right` and `corner + up`; a disk is inscribed in the rectangle.
  /// `area` is the normal of the front, as long as the light's area.
  FlatLight(const Vec3<F>& corner, const Vec3<F>& right, const Vec3<F>& up, const Vec3<F>& area, Mask<F> is_triangle,
            Mask<F> is_disk, Mask<F> two_sided)
      : corner_(corner),
        right_(right),
        up_(up),
        area_(area),
        is_triangle_(is_triangle),
        is_disk_(is_disk),
        two_sided_(two_sided) {
    const Vec3<F> centre = corner + (right + up) * select(is_triangle, F{1 / 3.f}, 0.5f);
    const F estimate =
        dot(area, area) / square(dot(centre, centre) + kTiny);  // of the solid angle's square, seen head-on
    by_solid_angle_ = !is_disk && estimate > square(kMinSolidAngle) && (two_sided || dot(area, corner) < 0.f);
    if (!any(by_solid_angle_)) return;
    // A rectangle is two triangles of one fan. For a triangle, the second is empty.
    const Vec3<F> apex = normalize(corner), last = normalize(corner + up);
    const Vec3<F> middle = select(is_triangle, last, normalize(corner + right + up));
    halves_ = {SphericalTriangle<F>{apex, normalize(corner + right), middle}, SphericalTriangle<F>{apex, middle, last}};
    first_angle_ = halves_[0].solid_angle();
    solid_angle_ =
        all(is_triangle) ? first_angle_ : first_angle_ + select(is_triangle, F{0.f}, halves_[1].solid_angle());
    by_solid_angle_ = by_solid_angle_ && solid_angle_ > kMinExact && solid_angle_ < kMaxExact;
  }

  [[nodiscard]] LightSample<F> sample(const Vec2<F>& u) const {
    Vec2<F> spot = any(is_triangle_) ? select(is_triangle_, to_triangle(u), u) : u;
    if (any(is_disk_)) spot = select(is_disk_, to_disk(u) * 0.5f + Vec2<F>{0.5f, 0.5f}, spot);
    const LightSample<F> by_area = sample_of_area(corner_ + right_ * spot.x + up_ * spot.y, area_, two_sided_);
    if (!any(by_solid_angle_)) return by_area;

    const F swept = u.x * solid_angle_;
    const Mask<F> in_first = swept <= first_angle_;
    const SphericalTriangle<F> half{halves_[0].apex, select(in_first, halves_[0].from, halves_[1].from),
                                    select(in_first, halves_[0].to, halves_[1].to)};
    const Vec3<F> wi = half.sample(select(in_first, swept, swept - first_angle_), u.y);
    const F distance = dot(corner_, area_) / dot(wi, area_);
    const Mask<F> chosen = by_solid_angle_ && distance > 0.f && distance < kFarAway;
    return {select(chosen, wi, by_area.wi), select(chosen, distance, by_area.distance),
            select(chosen, solid_angle_, by_area.weight), select(chosen, 1.f / solid_angle_, by_area.pdf)};
  }

  /// The density with which sample() gives the point at `offset`. 0 if that side of the light is dark.
  [[nodiscard]] F pdf(const Vec3<F>& offset) const {
    const LightSample<F> by_area = sample_of_area(offset, area_, two_sided_);
    return select(by_solid_angle_, 1.f / solid_angle_, select(by_area.weight > 0.f, by_area.pdf, F{0.f}));
  }

 private:
  // Outside this range of solid angles, floats cannot place the directions.
  static constexpr float kMinExact = 0.05f, kMaxExact = 6.2f;

  Vec3<F> corner_, right_, up_, area_;
  Mask<F> is_triangle_, is_disk_, two_sided_, by_solid_angle_;
  std::array<SphericalTriangle<F>, 2> halves_;  ///< Unset unless some lane goes by solid angle.
  F first_angle_ = 0.f, solid_angle_ = 1.f;
};

/// A rectangle or a disk of this pose, seen from `from`.
template <Lanes F>
FlatLight<F> flat_light(const Affine<F>& pose, Mask<F> disk, Mask<F> two_sided, const Vec3<F>& from) {
  return {pose.origin - from - pose.x - pose.y,
          pose.x * 2.f,
          pose.y * 2.f,
          flat_light_area(pose, disk),
          Mask<F>{},
          disk,
          two_sided};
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

}  // namespace sfumato
