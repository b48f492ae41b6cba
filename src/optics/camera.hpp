// From a place in the picture, on the lens and in time, to a ray (Cook, Porter and Carpenter 1984).
#pragma once

#include "math/affine.hpp"
#include "math/warp.hpp"
#include "optics/ray.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

struct CameraOptics {
  Projection projection = Projection::kPerspective;
  Vec2<float> size{};        ///< Of the picture, in pixels.
  float pixel_width = 0;     ///< At unit depth in perspective, and in metres if orthographic.
  float lens_radius = 0;     ///< F / 2n, in metres.
  float focus_distance = 1;  ///< P, in metres.
  int blades = 0;
  ShutterCurve shutter_curve = ShutterCurve::kBox;
  float rolling_share = 0;  ///< Of the whole exposure, by which the bottom row lags the top.
};

/// When a ray of picture row `row` is cast.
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
  const F right = (pixel.x - camera.size.x / 2) * camera.pixel_width;
  const F up = (camera.size.y / 2 - pixel.y) * camera.pixel_width;
  if (camera.projection == Projection::kOrthographic) return {{right, up, 0.f}, {0.f, 0.f, -1.f}};
  return {{}, {right, up, -1.f}};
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
  return {central.origin, central.step + on_lens * (1.f / depth - 1 / camera.focus_distance)};
}

template <Lanes F>
Ray<F> to_ray(const Affine<F>& pose, const Sightline<F>& line, F time) {
  return {pose.point(line.origin), normalize(pose.vector(line.step)), time};
}

}  // namespace sfumato
