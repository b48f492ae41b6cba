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
Path without_scale(const Path& path) {
  const auto rigid = [scaled = path.at](double time) {
    const Transform map = scaled(time);
    return Transform::translation(map.origin) * rotation_toward(-map.z, map.y);
  };
  return {rigid, path.keys};
}

double depth_of_object(const Scene& scene, const std::string& name, const Transform& eye, double time) {
  PosedScene shot = pose_contents(scene, {time, time});
  keep_only(shot, [&](const Appearance& appearance) { return scene.objects[appearance.object].name == name; });
  const Bounds<double> bounds = bounds_of(shot);
  return bounds.empty() ? 1 : max(abs(dot(eye.origin - bounds.centre(), eye.z)), kNearestFocus);
}

/// To what the camera is aimed at, if it is.
std::optional<double> aim_distance(const Camera& camera, double time) {
  const std::optional<Point> sight = camera.placement ? line_of_sight(*camera.placement, time) : std::nullopt;
  return sight ? std::optional(max(length(*sight), kNearestFocus)) : std::nullopt;
}

/// The way that the camera takes, on its own placement or on a model's node.
class Mount {
 public:
  Mount(const Scene& scene, const Span& span) : own(scene.camera.placement ? std::nullopt : chosen_camera(scene)) {
    if (own) rig_.emplace(*model_of(*own->object), chosen_clip(scene.settings, *own->object), span);
    const Path carried =
        own ? path_of(own->object->placement, span) * rig_->path(own->node) : path_of(*scene.camera.placement, span);
    path = without_scale(orbit_of(scene) * carried);
  }
  Mount(const Mount&) = delete;  // the path refers to the rig

  std::optional<ModelCamera> own;
  Path path;

 private:
  std::optional<Rig> rig_;
};

/// Labels are taken at the middle of the shutter, which is therefore a step even of the slightest turn.
Motion resample_with_middle(const Path& path, const Span& span) {
  Motion steps = resample(path, span);
  const bool turns = steps.front().x != steps.back().x || steps.front().y != steps.back().y;
  if (steps.size() == 2 && turns) steps.insert(steps.begin() + 1, path.at(span.middle()));
  return steps;
}

}  // namespace

Transform eye_at(const Scene& scene, double time) { return Mount{scene, {time, time}}.path.at(time); }

PosedCamera pose_camera(const Scene& scene, const Span& span) {
  const Camera& camera = scene.camera;
  const Mount mount{scene, span};
  const std::optional<ModelCamera>& own = mount.own;
  const Path& path = mount.path;

  PosedCamera posed{
      .motion = resample_with_middle(path, span), .blades = camera.blades, .shutter_curve = camera.shutter_curve};
  posed.distortion = camera.distortion.value_or(Distortion{});
  const bool is_calibrated = camera.intrinsics || camera.distortion;
  posed.projection =
      camera.projection.value_or(own && !is_calibrated ? own->view.projection : Projection::kPerspective);
  posed.rolling_share = span.length() > 0 ? min(camera.rolling_shutter / span.length(), 1) : 0;

  const double now = span.middle();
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
    // Unless it is given, as wide as the perspective picture is at the subject.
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
