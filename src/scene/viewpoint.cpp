#include "sfumato/viewpoint.hpp"

#include "scene/animation/placement.hpp"
#include "scene/camera.hpp"
#include "scene/resolved_scene.hpp"
#include "sfumato/render.hpp"

namespace sfumato {

Viewpoint viewpoint_of(const Scene& scene, const WarningHandler& warn) {
  const Scene staged = resolve_scene(scene, warn).scene;
  const double time = span_of_frame(staged, frame_numbers(staged.settings).front()).middle();
  const PosedCamera camera = pose_camera(staged, {time, time});
  const Transform& eye = camera.motion.front();
  const std::optional<Placement>& placement = staged.camera.placement;
  const std::optional<Point> sight = placement ? line_of_sight(*placement, time) : std::nullopt;
  return {.size = *staged.settings.size,
          .time = time,
          .position = to_array(eye.origin),
          .forward = to_array(-eye.z),
          .up = to_array(eye.y),
          .projection = camera.projection,
          .view_width = camera.view_width,
          .focus_distance = camera.focus_distance,
          .aim_distance = sight ? std::optional{length(*sight)} : std::nullopt,
          .has_studio_light = staged.environment && !scene.environment,
          .has_studio_floor = staged.objects.size() > scene.objects.size()};
}

}  // namespace sfumato
