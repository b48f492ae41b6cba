#include "scene/shot.hpp"

#include "scene/camera.hpp"
#include "scene/pose.hpp"

namespace sfumato {

Shot take_shot(const Scene& scene, int frame) {
  const Span span = span_of_frame(scene, frame);
  Shot shot = pose_contents(scene, span);
  shot.size = *scene.settings.size;
  shot.camera = pose_camera(scene, span);
  shot.environment = scene.environment.value_or(Environment{});
  shot.environment.rotate -= turntable_angle(scene.settings, span.middle());
  return shot;
}

}  // namespace sfumato
