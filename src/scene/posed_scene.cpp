#include "scene/posed_scene.hpp"

#include "scene/animation/pose.hpp"
#include "scene/camera.hpp"

namespace sfumato {

PosedScene pose_scene(const Scene& scene, int frame) {
  const Span span = span_of_frame(scene, frame);
  PosedScene posed_scene = pose_contents(scene, span);
  posed_scene.size = *scene.settings.size;
  posed_scene.camera = pose_camera(scene, span);
  posed_scene.environment = scene.environment.value_or(Environment{});
  posed_scene.environment.rotate -= turntable_angle(scene.settings, span.middle());
  return posed_scene;
}

}  // namespace sfumato
