#include "scene/calibration.hpp"

#include "camera/distortion.hpp"
#include "scene/camera.hpp"

namespace sfumato {
namespace {

/// The map between our camera space, which has Y up and looks along -Z, and OpenCV's. It is its own inverse.
constexpr Transform kFlip{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {}};

/// The coordinate of the picture's middle. OpenCV counts from the centre of the first pixel.
double middle_of(int pixels) { return (pixels - 1) / 2.0; }

Extrinsics extrinsics_of(const Transform& eye) {
  const Transform map = inverse(eye * kFlip);
  const auto row = [&](double Point::* part) {
    return Double4{map.x.*part, map.y.*part, map.z.*part, map.origin.*part};
  };
  return {to_array(turn_of(map) * radians(1)), to_array(map.origin), {row(&Point::x), row(&Point::y), row(&Point::z)}};
}

}  // namespace

void place_by_extrinsics(Camera& camera) {
  if (!camera.rvec && !camera.tvec) return;
  Transform to_camera = rotation_by(to_vec(camera.rvec.value_or(Double3{})) / radians(1));
  to_camera.origin = to_vec(camera.tvec.value_or(Double3{}));
  const Transform eye = inverse(to_camera) * kFlip;

  if (!camera.placement) camera.placement.emplace();
  camera.placement->position = to_array(eye.origin);
  camera.placement->rotate = to_array(angles_of(eye));
  camera.rvec = camera.tvec = std::nullopt;
}

void apply_intrinsics(const Double4& intrinsics, const Size& size, PosedCamera& camera) {
  const auto [fx, fy, cx, cy] = intrinsics;
  camera.view_width = size.width / fx;
  camera.pixel_aspect = fx / fy;
  camera.shift = {(middle_of(size.width) - cx) / fx, (middle_of(size.height) - cy) / fy};
}

bool fills_picture(const PosedCamera& camera, const Size& size) {
  const LensDistortion lens = lens_distortion(camera.distortion);
  if (lens.reach == 0) return true;
  const double view_height = camera.view_width * camera.pixel_aspect * size.height / size.width;
  for (const double right : {-0.5, 0.5}) {
    for (const double down : {-0.5, 0.5}) {
      const Vec2<double> corner{camera.shift[0] + right * camera.view_width, camera.shift[1] + down * view_height};
      if (!is_within_reach(lens, undistort(lens, corner))) return false;
    }
  }
  return true;
}

Calibration calibrate(const Scene& scene, int frame, const PosedCamera& camera) {
  const TimeInterval interval = shutter_interval(scene, frame);
  const auto pose = [&](double fraction) { return extrinsics_of(eye_at(scene, interval.at(fraction))); };
  const double lag = camera.rolling_share / 2;
  Calibration calibration{scene.camera.intrinsics, camera.distortion, pose(0.5), pose(lag), pose(1 - lag)};
  if (!calibration.intrinsics && camera.projection == Projection::kPerspective) {
    const auto [width, height] = *scene.settings.size;
    const double focal_length = width / camera.view_width;
    calibration.intrinsics = {focal_length, focal_length, middle_of(width), middle_of(height)};
  }
  return calibration;
}

}  // namespace sfumato
