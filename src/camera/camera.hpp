// From a place in the picture, on the lens and in time, to a ray (Cook, Porter and Carpenter 1984).
#pragma once

#include "camera/distortion.hpp"
#include "math/affine.hpp"
#include "math/ray.hpp"
#include "math/warp.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

struct CameraOptics {
  Projection projection = Projection::kPerspective;
  Vec2<float> size{};        ///< The picture's size in pixels.
  float pixel_width = 0;     ///< At unit depth in perspective, and in metres if orthographic.
  float lens_radius = 0;     ///< F / 2n, in metres.
  float focus_distance = 1;  ///< P, in metres.
  int blades = 0;
  ShutterCurve shutter_curve = ShutterCurve::kBox;
  float rolling_share = 0;  ///< The fraction of the shutter by which the bottom row lags the top.
  float pixel_aspect = 1;   ///< Height over width.
  Vec2<float> shift{};      ///< From the axis to the picture's middle, right and down, at unit depth.
  LensDistortion distortion{};
};

inline constexpr float kMidShutter = 0.5f;

/// Samples the time of a ray in picture row `row`.
template <Lanes F>
F shutter_time(const CameraOptics& camera, F row, F u) {
  const F open = camera.shutter_curve == ShutterCurve::kTriangle ? to_tent(u) : u;
  return mix(open, saturate(row * (1 / camera.size.y)), F{camera.rolling_share});
}

/// A line of sight in the camera's own space, which reaches depth D at origin + D * step.
template <class F>
struct Sightline {
  Vec3<F> origin, step;
};

/// The line through the lens's centre and `pixel`, which is measured from the picture's top left corner.
template <Lanes F>
Sightline<F> central_sightline(const CameraOptics& camera, const Vec2<F>& pixel) {
  if (camera.projection == Projection::kPanorama) {
    return {{}, from_equirectangular(Vec2<F>{pixel.x / camera.size.x, pixel.y / camera.size.y})};
  }
  Vec2<F> place{(pixel.x - camera.size.x / 2) * camera.pixel_width + camera.shift.x,
                (pixel.y - camera.size.y / 2) * (camera.pixel_width * camera.pixel_aspect) + camera.shift.y};
  if (camera.projection == Projection::kOrthographic) return {{place.x, -place.y, 0.f}, {0.f, 0.f, -1.f}};
  if (camera.distortion.reach > 0) place = undistort(camera.distortion, place);
  return {{}, {place.x, -place.y, -1.f}};
}

/// Those of `lanes` whose pixels see anything. A strong distortion may leave the picture's corners blind.
template <Lanes F>
Mask<F> in_view(const CameraOptics& camera, const Sightline<F>& central, Mask<F> lanes) {
  if (camera.distortion.reach == 0) return lanes;
  return lanes && is_within_reach(camera.distortion, Vec2<F>{central.step.x, central.step.y});
}

/// The inverse of central_sightline(), for a point in the camera's own space. NaN if it is behind a perspective camera.
template <Lanes F>
Vec2<F> project(const CameraOptics& camera, const Vec3<F>& point) {
  if (camera.projection == Projection::kPanorama) {
    const Vec2<F> uv = to_equirectangular(point);
    return {uv.x * camera.size.x, uv.y * camera.size.y};
  }
  Vec2<F> place{point.x, -point.y};
  if (camera.projection == Projection::kPerspective) {
    place = place * select(point.z < 0.f, -1.f / point.z, std::numeric_limits<float>::quiet_NaN());
    if (camera.distortion.reach > 0) place = distort(camera.distortion, place);
  }
  return {(place.x - camera.shift.x) / camera.pixel_width + camera.size.x / 2,
          (place.y - camera.shift.y) / (camera.pixel_width * camera.pixel_aspect) + camera.size.y / 2};
}

/// The offset from one pixel position to another. In a panorama it takes the short way round.
template <Lanes F>
Vec2<F> way_between(const CameraOptics& camera, const Vec2<F>& from, const Vec2<F>& to) {
  Vec2<F> way = to - from;
  if (camera.projection == Projection::kPanorama) way.x = way.x - floor(way.x / camera.size.x + 0.5f) * camera.size.x;
  return way;
}

/// A point of the aperture, in metres from its centre.
template <Lanes F>
Vec3<F> aperture_point(const CameraOptics& camera, const Vec2<F>& u) {
  const Vec2<F> point = (camera.blades > 0 ? to_polygon(u, camera.blades) : to_disk(u)) * camera.lens_radius;
  return {point.x, point.y, 0.f};
}

/// The thin lens: from `on_lens`, through the point of the central line that is in focus.
template <Lanes F>
Sightline<F> through_lens(const CameraOptics& camera, const Sightline<F>& central, const Vec3<F>& on_lens) {
  return {central.origin + on_lens, central.step - on_lens * (1 / camera.focus_distance)};
}

/// The cone: from the eye, to where the thin lens's ray would be at depth D. That is within
/// r = (F / 2n) |D - P| / P of the central line. D may be infinite.
template <Lanes F>
Sightline<F> through_cone(const CameraOptics& camera, const Sightline<F>& central, const Vec3<F>& on_lens, F depth) {
  depth = max(depth, 1e-6f * camera.lens_radius);  // the eye may touch a surface
  return {central.origin, central.step + on_lens * (1.f / depth - 1 / camera.focus_distance)};
}

template <Lanes F>
Ray<F> to_ray(const Affine<F>& pose, const Sightline<F>& line, F time) {
  return {pose.point(line.origin), normalize(pose.vector(line.step)), time};
}

}  // namespace sfumato
