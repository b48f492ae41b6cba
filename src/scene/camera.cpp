#include "scene/camera.hpp"

#include "scene/animation/placement.hpp"
#include "scene/animation/pose.hpp"
#include "scene/animation/rig.hpp"
#include "scene/calibration.hpp"
#include "scene/choice.hpp"
#include "scene/studio/extent.hpp"

namespace sfumato {
namespace {

constexpr double kMetresPerMillimetre = 1e-3;
constexpr double kNearestFocus = 1e-9;

/// Keeps the line of sight and which way is up, and drops any scale, shear or mirroring.
MotionPath without_scale(const MotionPath& path) {
  const auto rigid = [scaled = path.at](double time) {
    const Transform map = scaled(time);
    return Transform::translation(map.origin) * rotation_toward(-map.z, map.y);
  };
  return {rigid, path.keys};
}

double depth_of_object(const Scene& scene, const std::string& name, const Transform& eye, double time) {
  PosedScene posed_scene = pose_contents(scene, {time, time});
  keep_only(posed_scene, [&](const Appearance& appearance) { return scene.objects[appearance.object].name == name; });
  const Bounds<double> bounds = bounds_of(posed_scene);
  return bounds.empty() ? 1 : max(abs(dot(eye.origin - bounds.centre(), eye.z)), kNearestFocus);
}

/// The distance to what the camera is aimed at, if it is aimed.
std::optional<double> aim_distance(const Camera& camera, double time) {
  const std::optional<Point> sight = camera.placement ? line_of_sight(*camera.placement, time) : std::nullopt;
  return sight ? std::optional(max(length(*sight), kNearestFocus)) : std::nullopt;
}

/// The camera's motion, from its own placement or from a model's node.
class CameraMotion {
 public:
  CameraMotion(const Scene& scene, const TimeInterval& interval)
      : own(scene.camera.placement ? std::nullopt : chosen_camera(scene)) {
    if (own) rig_.emplace(*model_of(*own->object), chosen_clip(scene.settings, *own->object), interval);
    const MotionPath carried = own ? path_of(own->object->placement, interval) * rig_->path(own->node)
                                   : path_of(*scene.camera.placement, interval);
    path = without_scale(orbit_of(scene) * carried);
  }
  CameraMotion(const CameraMotion&) = delete;  // the path refers to the rig

  std::optional<ModelCamera> own;
  MotionPath path;

 private:
  std::optional<Rig> rig_;
};

/// Resamples the camera's motion. AOVs are taken at the middle of the shutter, so any turn has a step there.
Motion resample_with_middle(const MotionPath& path, const TimeInterval& interval) {
  Motion steps = resample(path, interval);
  const bool turns = steps.front().x != steps.back().x || steps.front().y != steps.back().y;
  if (steps.size() == 2 && turns) steps.insert(steps.begin() + 1, path.at(interval.middle()));
  return steps;
}

}  // namespace

Transform eye_at(const Scene& scene, double time) { return CameraMotion{scene, {time, time}}.path.at(time); }

PosedCamera pose_camera(const Scene& scene, const TimeInterval& interval) {
  const Camera& camera = scene.camera;
  const CameraMotion camera_motion{scene, interval};
  const std::optional<ModelCamera>& own = camera_motion.own;
  const MotionPath& path = camera_motion.path;

  PosedCamera posed{
      .motion = resample_with_middle(path, interval), .blades = camera.blades, .shutter_curve = camera.shutter_curve};
  posed.distortion = camera.distortion.value_or(Distortion{});
  const bool is_calibrated = camera.intrinsics || camera.distortion;
  posed.projection =
      camera.projection.value_or(own && !is_calibrated ? own->view.projection : Projection::kPerspective);
  posed.rolling_share = interval.length() > 0 ? min(camera.rolling_shutter / interval.length(), 1) : 0;

  const double now = interval.middle();
  const std::optional<double> aim = aim_distance(camera, now);
  posed.focus_distance = camera.focus_on ? depth_of_object(scene, *camera.focus_on, path.at(now), now)
                                         : camera.focus_distance.value_or(aim.value_or(1));

  const double aspect = static_cast<double>(scene.settings.size->width) / scene.settings.size->height;
  const auto own_is = [&](Projection projection) { return own && own->view.projection == projection; };
  double focal_length = camera.focal_length.value_or(kDefaultFocalLength);
  if (!camera.focal_length && own_is(Projection::kPerspective)) {
    focal_length = camera.sensor_width / (2 * std::tan(radians(own->view.height) / 2) * aspect);
  }
  posed.view_width = camera.sensor_width / focal_length;
  if (camera.intrinsics) {
    apply_intrinsics(*camera.intrinsics, *scene.settings.size, posed);
    focal_length = camera.focal_length.value_or(camera.sensor_width / posed.view_width);
  }
  if (posed.projection == Projection::kOrthographic) {
    // An orthographic view is by default as wide as the perspective one is at the distance of focus.
    const double width = own_is(Projection::kOrthographic)
                             ? own->view.height * aspect * length(place(own->object->placement, now).y)
                             : posed.view_width * aim.value_or(posed.focus_distance);
    posed.view_width = camera.view_width.value_or(width);
  }
  if (camera.f_stop && !scene.settings.without.contains(Effect::kDefocus)) {
    posed.lens_radius = focal_length * kMetresPerMillimetre / (2 * *camera.f_stop);
  }
  return posed;
}

}  // namespace sfumato
