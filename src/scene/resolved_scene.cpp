#include "scene/resolved_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scene/animation/placement.hpp"
#include "scene/calibration.hpp"
#include "scene/camera.hpp"
#include "scene/choice.hpp"
#include "scene/schema/validate.hpp"
#include "scene/studio/studio.hpp"

namespace sfumato {
namespace {

constexpr int kShortSide = 720;
constexpr double kDefaultAspect = 16.0 / 9;
constexpr double kMostAspect = 8;
constexpr double kFill = 0.86;  // of the picture, which leaves a margin and room for the shadow

enum class Lighting : std::uint8_t { kNone, kByScene, kByModelLamps, kByModelEmission };

Size default_size(const Scene& scene) {
  const std::optional<ModelCamera> own =
      scene.camera.placement || scene.settings.view ? std::nullopt : chosen_camera(scene);
  double aspect = own ? clamp(own->view.aspect.value_or(kDefaultAspect), 1 / kMostAspect, kMostAspect) : kDefaultAspect;
  if (scene.camera.projection == Projection::kPanorama) aspect = 2;
  const auto side = [](double ratio) { return static_cast<int>(std::lround(kShortSide * max(ratio, 1))); };
  return {side(aspect), side(1 / aspect)};
}

bool has_camera(const Scene& scene) { return scene.camera.placement || (!scene.settings.view && chosen_camera(scene)); }

PosedCamera camera_at_start(const Scene& scene, const FramedGeometry& framed) {
  return pose_camera(scene, {framed.start(), framed.start()});
}

Lighting find_lighting(const Scene& scene, const FramedGeometry& framed) {
  const auto emits = [](const auto& named) { return named.second.emission.factor != Color{}; };
  if (scene.environment || !scene.lights.empty() || std::ranges::any_of(scene.materials, emits)) {
    return Lighting::kByScene;
  }
  const auto shines = [](const PosedLight& light) { return light.lamp.strength > 0 && light.lamp.color != Color{}; };
  if (std::ranges::any_of(framed.at_start().lights, shines)) return Lighting::kByModelLamps;
  std::optional<Point> eye;
  if (has_camera(scene)) eye = camera_at_start(scene, framed).motion[0].origin;
  return is_lit_by_emission(framed, eye) ? Lighting::kByModelEmission : Lighting::kNone;
}

void place_camera(Scene& scene, const FramedGeometry& framed, Lighting lighting) {
  const std::optional<Double2> view = scene.settings.view;
  const auto is_indoors = [&](const PosedLight& light) { return framed.bounds().surrounds(light.motion[0].origin); };
  const bool lit_from_within =
      lighting == Lighting::kByModelEmission ||
      (lighting == Lighting::kByModelLamps && std::ranges::any_of(framed.at_start().lights, is_indoors));
  const Walls walls = lit_from_within ? find_walls(framed) : Walls{};
  if (walls.count == 4) return frame_from_inside(scene, framed, view.value_or(Double2{0, 0}));
  if (walls.count == 3) return frame_from_outside(scene, framed, view.value_or(Double2{walls.open_azimuth, 0}), 1);
  frame_from_outside(scene, framed, view.value_or(default_view(framed.bounds().size())), kFill);
}

bool wants_studio(const Settings& settings, Lighting lighting) {
  if (settings.studio != Studio::kAuto) return settings.studio == Studio::kOn;
  const bool asks_for_light = settings.look == Look::kOutdoor || settings.look == Look::kWhite;
  return lighting == Lighting::kNone || (asks_for_light && lighting != Lighting::kByScene);
}

/// Whether the scene is one model's file with an environment and nothing else.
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

void default_pivot(Scene& scene, const FramedGeometry& framed) {
  Camera& camera = scene.camera;
  if (!scene.settings.turntable || camera.pivot) return;
  const std::optional<Double3> target = camera.placement ? camera.placement->look_at : std::nullopt;
  camera.pivot = target.value_or(to_array(framed.bounds().centre()));
}

ResolvedScene arrange(const Scene& scene, const WarningHandler& warn, FramingCache& cache) {
  Scene resolved = scene;
  Settings& settings = resolved.settings;
  Camera& camera = resolved.camera;
  const FramedGeometry framed(scene, cache);
  const bool is_empty = framed.is_empty();
  if (settings.camera || (settings.view && !is_empty)) camera.placement.reset();
  if (!settings.size) settings.size = default_size(resolved);
  if (is_empty) return without_geometry(std::move(resolved));

  default_pivot(resolved, framed);
  const Lighting lighting = find_lighting(resolved, framed);
  const bool is_aimed = camera.placement && line_of_sight(*camera.placement, 0);
  if (!has_camera(resolved)) {
    place_camera(resolved, framed, lighting);
    if (const std::optional<double> end = framed.drifts_away_after()) {
      warn({.problem = fmt::format("the automatic camera frames the first {:.1f} s, and an object with a velocity may "
                                   "then leave the picture",
                                   *end),
            .remedy = "give that object a key at the last time to keep in view, or give the camera a position"});
    }
  }
  const PosedCamera first = camera_at_start(resolved, framed);
  if (!is_aimed && !camera.focus_distance && !camera.focus_on) {
    camera.focus_distance = depth_to_focus(framed, first, *settings.size);
  }

  if (settings.look == Look::kClay) turn_to_clay(resolved);
  const bool has_studio = wants_studio(settings, lighting);
  if (has_studio && !resolved.environment) add_studio_light(resolved, framed, first.motion[0]);
  const bool has_floor = has_studio || (settings.studio == Studio::kAuto && is_bare_model_in_environment(scene));
  if (has_floor && !framed.has_ground()) add_studio_floor(resolved, framed.bounds(), first.motion[0]);
  if (!has_studio && lighting == Lighting::kNone) {
    warn({.problem = "nothing lights the scene", .remedy = "add a light or an environment, or set studio to auto"});
  }
  return {std::move(resolved),
          !has_studio && (lighting == Lighting::kByModelLamps || lighting == Lighting::kByModelEmission)};
}

}  // namespace

ResolvedScene resolve_scene(const Scene& scene, const WarningHandler& warn, ResolveCache& cache) {
  validate(scene, cache.validated);
  cache.validated = scene;
  place_by_extrinsics(cache.validated.camera);
  ResolvedScene resolved = arrange(cache.validated, warn, cache.framing);
  if (scene.camera.distortion && !fills_picture(pose_camera(resolved.scene, {}), *resolved.scene.settings.size)) {
    warn({.problem = "the distortion folds back before the picture's corners, which stay black",
          .remedy = "check the coefficients, or calibrate with more points near the corners"});
  }
  return resolved;
}

ResolvedScene resolve_scene(const Scene& scene, const WarningHandler& warn) {
  ResolveCache cache;
  return resolve_scene(scene, warn, cache);
}

}  // namespace sfumato
