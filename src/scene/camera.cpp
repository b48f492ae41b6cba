#include "scene/camera.hpp"

#include "scene/choice.hpp"
#include "scene/extent.hpp"
#include "scene/placement.hpp"
#include "scene/pose.hpp"
#include "scene/rig.hpp"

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
  Shot shot = pose_contents(scene, {time, time});
  keep_only(shot, [&](const Appearance& appearance) { return scene.objects[appearance.object].name == name; });
  const Bounds<double> bounds = bounds_of(shot);
  return bounds.empty() ? 1 : max(abs(dot(eye.origin - bounds.centre(), eye.z)), kNearestFocus);
}

/// To what the camera is aimed at, if it is.
std::optional<double> aim_distance(const Camera& camera, double time) {
  const std::optional<Point> sight = camera.placement ? line_of_sight(*camera.placement, time) : std::nullopt;
  return sight ? std::optional(max(length(*sight), kNearestFocus)) : std::nullopt;
}

}  // namespace

PosedCamera pose_camera(const Scene& scene, const Span& span) {
  const Camera& camera = scene.camera;
  const std::optional<ModelCamera> own = camera.placement ? std::nullopt : chosen_camera(scene);
  std::optional<Rig> rig;
  if (own) rig.emplace(*model_of(*own->object), chosen_clip(scene.settings, *own->object), span);
  const Path mount =
      own ? path_of(own->object->placement, span) * rig->path(own->node) : path_of(*camera.placement, span);
  const Path path = without_scale(orbit_of(scene) * mount);

  PosedCamera posed{.motion = resample(path, span), .blades = camera.blades, .shutter_curve = camera.shutter_curve};
  posed.projection = camera.projection.value_or(own ? own->view.projection : Projection::kPerspective);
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
