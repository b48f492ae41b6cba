#include "scene/resolved_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scene/animation/placement.hpp"
#include "scene/calibration.hpp"
#include "scene/camera.hpp"
#include "scene/choice.hpp"
#include "scene/schema/validate.hpp"
#include "scene/studio/framing.hpp"
#include "scene/studio/room.hpp"
#include "scene/studio/studio.hpp"

namespace sfumato {
namespace {

constexpr int kShortSide = 720;
constexpr double kDefaultAspect = 16.0 / 9;
constexpr double kMostAspect = 8;
constexpr double kFill = 0.86;  // of the picture, which leaves a margin and room for the shadow

enum class Lighting : std::uint8_t { kNone, kByScene, kByModelLamps, kByModelGlow };

Size default_size(const Scene& scene) {
  const std::optional<ModelCamera> own =
      scene.camera.placement || scene.settings.view ? std::nullopt : chosen_camera(scene);
  double aspect = own ? clamp(own->view.aspect.value_or(kDefaultAspect), 1 / kMostAspect, kMostAspect) : kDefaultAspect;
  if (scene.camera.projection == Projection::kPanorama) aspect = 2;
  const auto side = [](double ratio) { return static_cast<int>(std::lround(kShortSide * max(ratio, 1))); };
  return {side(aspect), side(1 / aspect)};
}

bool has_camera(const Scene& scene) { return scene.camera.placement || (!scene.settings.view && chosen_camera(scene)); }

PosedCamera camera_at_start(const Scene& scene, const Subject& subject) {
  return pose_camera(scene, {subject.start(), subject.start()});
}

Lighting find_lighting(const Scene& scene, const Subject& subject) {
  const auto glows = [](const auto& named) { return named.second.emission.factor != Color{}; };
  if (scene.environment || !scene.lights.empty() || std::ranges::any_of(scene.materials, glows)) {
    return Lighting::kByScene;
  }
  const auto shines = [](const PosedLight& light) { return light.lamp.strength > 0 && light.lamp.color != Color{}; };
  if (std::ranges::any_of(subject.at_start().lights, shines)) return Lighting::kByModelLamps;
  std::optional<Point> eye;
  if (has_camera(scene)) eye = camera_at_start(scene, subject).motion[0].origin;
  return is_lit_by_glow(subject, eye) ? Lighting::kByModelGlow : Lighting::kNone;
}

void frame_subject(Scene& scene, const Subject& subject, Lighting lighting) {
  const std::optional<Double2> view = scene.settings.view;
  const auto is_indoors = [&](const PosedLight& light) { return is_inside(light.motion[0].origin, subject.bounds()); };
  const bool lit_from_within =
      lighting == Lighting::kByModelGlow ||
      (lighting == Lighting::kByModelLamps && std::ranges::any_of(subject.at_start().lights, is_indoors));
  const Walls walls = lit_from_within ? find_walls(subject) : Walls{};
  if (walls.count == 4) return frame_from_inside(scene, subject, view.value_or(Double2{0, 0}));
  if (walls.count == 3) return frame_from_outside(scene, subject, view.value_or(Double2{walls.open_azimuth, 0}), 1);
  frame_from_outside(scene, subject, view.value_or(flattering_view(subject.bounds().size())), kFill);
}

bool wants_studio(const Settings& settings, Lighting lighting) {
  if (settings.studio != Studio::kAuto) return settings.studio == Studio::kOn;
  const bool asks_for_light = settings.look == Look::kOutdoor || settings.look == Look::kWhite;
  return lighting == Lighting::kNone || (asks_for_light && lighting != Lighting::kByScene);
}

/// As when a model's file is rendered with an environment and nothing else.
bool is_bare_model_in_environment(const Scene& scene) {
  return scene.environment && scene.objects.size() == 1 && model_of(scene.objects[0]) != nullptr &&
         !scene.camera.placement && scene.lights.empty() && scene.materials.empty();
}

ResolvedScene without_geometry(Scene scene) {
  const bool has_view = scene.objects.empty() || scene.camera.placement;
  if (!has_view || (!scene.environment && scene.lights.empty())) {
    const Model* model = scene.objects.empty() ? nullptr : model_of(scene.objects[0]);
    throw Error({.where = {.file = model != nullptr ? model->file : ""},
                 .problem = "there is nothing to render",
                 .remedy = "add an object that has vertices and a scale other than 0, or a camera and an environment"});
  }
  if (!has_camera(scene)) scene.camera.placement.emplace();
  return {std::move(scene)};
}

void default_pivot(Scene& scene, const Subject& subject) {
  Camera& camera = scene.camera;
  if (!scene.settings.turntable || camera.pivot) return;
  const std::optional<Double3> target = camera.placement ? camera.placement->look_at : std::nullopt;
  camera.pivot = target.value_or(to_array(subject.bounds().centre()));
}

ResolvedScene arrange(const Scene& scene, const WarningHandler& warn, SubjectFacts& facts) {
  Scene staged = scene;
  Settings& settings = staged.settings;
  Camera& camera = staged.camera;
  const Subject subject(scene, facts);
  const bool is_empty = subject.is_empty();
  if (settings.camera || (settings.view && !is_empty)) camera.placement.reset();
  if (!settings.size) settings.size = default_size(staged);
  if (is_empty) return without_geometry(std::move(staged));

  default_pivot(staged, subject);
  const Lighting lighting = find_lighting(staged, subject);
  const bool is_aimed = camera.placement && line_of_sight(*camera.placement, 0);
  if (!has_camera(staged)) {
    frame_subject(staged, subject, lighting);
    if (const std::optional<double> end = subject.drifts_away_after()) {
      warn({.problem = fmt::format("the automatic camera frames the first {:.1f} s, and an object with a velocity may "
                                   "then leave the picture",
                                   *end),
            .remedy = "give that object a key at the last time to keep in view, or give the camera a position"});
    }
  }
  const PosedCamera first = camera_at_start(staged, subject);
  if (!is_aimed && !camera.focus_distance && !camera.focus_on) {
    camera.focus_distance = depth_to_focus(subject, first, *settings.size);
  }

  if (settings.look == Look::kClay) turn_to_clay(staged);
  const bool has_studio = wants_studio(settings, lighting);
  if (has_studio && !staged.environment) add_studio_light(staged, subject, first.motion[0]);
  const bool has_floor = has_studio || (settings.studio == Studio::kAuto && is_bare_model_in_environment(scene));
  if (has_floor && !subject.has_ground()) add_studio_floor(staged, subject.bounds(), first.motion[0]);
  if (!has_studio && lighting == Lighting::kNone) {
    warn({.problem = "nothing lights the scene", .remedy = "add a light or an environment, or set studio to auto"});
  }
  return {std::move(staged),
          !has_studio && (lighting == Lighting::kByModelLamps || lighting == Lighting::kByModelGlow)};
}

}  // namespace

ResolvedScene resolve_scene(const Scene& scene, const WarningHandler& warn, ResolveCache& memory) {
  validate(scene, memory.sound);
  memory.sound = scene;
  place_by_extrinsics(memory.sound.camera);
  ResolvedScene stage = arrange(memory.sound, warn, memory.facts);
  if (scene.camera.distortion && !fills_picture(pose_camera(stage.scene, {}), *stage.scene.settings.size)) {
    warn({.problem = "the distortion folds back before the picture's corners, which stay black",
          .remedy = "check the coefficients, or calibrate with more points near the corners"});
  }
  return stage;
}

ResolvedScene resolve_scene(const Scene& scene, const WarningHandler& warn) {
  ResolveCache memory;
  return resolve_scene(scene, warn, memory);
}

}  // namespace sfumato
