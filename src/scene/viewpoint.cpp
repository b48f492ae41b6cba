#include "sfumato/viewpoint.hpp"

#include "scene/animation/placement.hpp"
#include "scene/camera.hpp"
#include "scene/resolved_scene.hpp"
#include "sfumato/render.hpp"

namespace sfumato {

Viewpoint viewpoint_of(const Scene& scene, const WarningHandler& warn) {
  const Scene resolved = resolve_scene(scene, warn).scene;
  const double time = shutter_interval(resolved, frame_numbers(resolved.settings).front()).middle();
  const PosedCamera camera = pose_camera(resolved, {time, time});
  const Transform& eye = camera.motion.front();
  const std::optional<Placement>& placement = resolved.camera.placement;
  const std::optional<Point> sight = placement ? line_of_sight(*placement, time) : std::nullopt;
  return {.size = *resolved.settings.size,
          .time = time,
          .position = to_array(eye.origin),
          .forward = to_array(-eye.z),
          .up = to_array(eye.y),
          .projection = camera.projection,
          .view_width = camera.view_width,
          .focus_distance = camera.focus_distance,
          .aim_distance = sight ? std::optional{length(*sight)} : std::nullopt,
          .has_studio_light = resolved.environment && !scene.environment,
          .has_studio_floor = resolved.objects.size() > scene.objects.size()};
}

}  // namespace sfumato
