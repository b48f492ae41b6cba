#include "scene/schema/validate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scene/animation/placement.hpp"
#include "scene/choice.hpp"
#include "scene/schema/check.hpp"

namespace sfumato {
namespace {

void check_settings(const Settings& settings) {
  const Check check("");
  check.fields(settings);
  check.that(!settings.mask || settings.adaptive == Adaptive::kEdges, "a mask is used only as an edge map",
             "set adaptive to edges, or leave out mask");
  check.that(!settings.frames || !settings.turntable, "frames and turntable both ask for a sequence", "keep one");
  check.that(!settings.frames || settings.at == 0, "at asks for one moment, and frames for a sequence", "keep one");
  check.that(!settings.view || !settings.camera, "view and camera both say where the camera is", "keep one");
  check.that(!settings.transparent || !settings.background, "a transparent picture has no background", "keep one");
  check.that(!settings.samples || !settings.shard || *settings.samples >= settings.shard->back(),
             "there are more shards than samples", "use fewer shards");
  check.that(!settings.shard || settings.passes.empty(), "shards have no passes", "render those without shard");
}

void check_placement(const Placement& placement, const Check& check) {
  check.fields(placement);
  const bool rotates = placement.rotate != Double3{} ||
                       std::ranges::any_of(placement.keys, [](const Key& key) { return key.rotate.has_value(); });
  check.that(std::ranges::is_sorted(placement.keys, {}, &Key::time), "keys are not in order of time", "sort them");
  if (const std::optional<Point> sight = line_of_sight(placement, 0)) {
    check.that(!rotates, "rotate and look_at both say which way it faces", "keep one");
    check.that(*sight != Point{}, "look_at is the same point as position", "move one of them");
    check.that(placement.up != Double3{}, "up has no direction", "leave it out for +Y");
  }
}

void check_calibration(const Scene& scene, const Check& check) {
  constexpr Limits kFocalPixels{1e-3, kIntrinsics.most};
  const Camera& camera = scene.camera;
  if (camera.intrinsics) {
    check.value("fx", (*camera.intrinsics)[0], kFocalPixels);
    check.value("fy", (*camera.intrinsics)[1], kFocalPixels);
    check.that(scene.settings.size.has_value(), "intrinsics are in pixels, and the picture has no size",
               "set size to that of the calibrated pictures");
  }
  check.that(camera.projection.value_or(Projection::kPerspective) == Projection::kPerspective ||
                 (!camera.intrinsics && !camera.distortion),
             "intrinsics and distortion belong to a perspective camera", "leave out projection");
  const Placement given = camera.placement.value_or(Placement{});
  const bool is_placed =
      given.position != Double3{} || given.rotate != Double3{} || given.look_at || !given.keys.empty();
  check.that(!is_placed || (!camera.rvec && !camera.tvec), "it is placed both by rvec and tvec and in the usual way",
             "leave out position, rotate, look_at and keys, or else rvec and tvec");
}

void check_camera(const Scene& scene) {
  const Camera& camera = scene.camera;
  const Check check("the camera");
  if (camera.placement) check_placement(*camera.placement, check);
  check.fields(camera);
  check_calibration(scene, check);
  check.that(!camera.focus_on || !camera.focus_distance, "focus_on and focus_distance both set the focus", "keep one");
  check.that(!camera.f_stop || camera.projection != Projection::kPanorama, "a panorama has no lens to give an f_stop",
             "leave out f_stop");
  if (camera.focus_on) {
    std::vector<std::string> names = names_of(scene.objects);
    std::erase(names, "");
    if (std::ranges::count(names, *camera.focus_on) == 0) check.unknown("object", *camera.focus_on, names);
  }
}

void check_environment(const Environment& environment) {
  const Check check("the environment");
  check.fields(environment);
  check.light(environment.color, environment.strength);
}

void check_object(const Scene& scene, std::size_t index) {
  const Object& object = scene.objects[index];
  const Check check(object.name.empty() ? fmt::format("object {}", index + 1) : "object '" + object.name + "'");
  check_placement(object.placement, check);
  if (object.material && !scene.materials.contains(*object.material)) {
    std::vector<std::string> names;
    names.reserve(scene.materials.size());
    for (const auto& named : scene.materials) names.push_back(named.first);
    check.unknown("material", *object.material, names);
  }
  const Model* model = model_of(object);
  if (const Shape* shape = std::get_if<Shape>(&object.geometry)) {
    check.value("size", shape->size, kNotNegative);
  } else {
    check.that(model != nullptr, "its model is null", "give it a model or a shape");
  }
  if (object.clip) {
    const auto clips = model != nullptr ? names_of(model->clips) : std::vector<std::string>{};
    if (!find_choice(*object.clip, clips)) check.unknown("clip", *object.clip, clips);
  }
}

/// At least one of the lists must have what is wanted.
void check_choice(std::string_view kind, const std::optional<std::string>& wanted,
                  const std::vector<std::vector<std::string>>& lists) {
  if (!wanted) return;
  std::vector<std::string> all;
  for (const std::vector<std::string>& names : lists) {
    if (find_choice(*wanted, names)) return;
    all.insert(all.end(), names.begin(), names.end());
  }
  Check("").unknown(kind, *wanted, all);
}

}  // namespace

void validate(const Scene& scene, const Scene& checked) {
  check_settings(scene.settings);
  check_camera(scene);
  if (scene.environment) check_environment(*scene.environment);
  for (const auto& [name, material] : scene.materials) Check("material '" + name + "'").material(material);
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Check check(fmt::format("light {}", i + 1));
    check.lamp(scene.lights[i].lamp);
    check_placement(scene.lights[i].placement, check);
  }

  std::unordered_set<const Model*> checked_models;
  std::unordered_set<const Mesh*> checked_meshes;
  for (const Object& object : checked.objects) {
    const Model* model = model_of(object);
    if (model == nullptr || !checked_models.insert(model).second) continue;
    for (const Node& node : model->nodes) {
      for (const Part& part : node.parts) checked_meshes.insert(part.mesh.get());
    }
  }

  std::unordered_set<const Model*> seen;
  std::vector<std::vector<std::string>> clips;
  std::vector<std::vector<std::string>> variants;
  for (std::size_t i = 0; i < scene.objects.size(); ++i) {
    check_object(scene, i);
    const Model* model = model_of(scene.objects[i]);
    if (model == nullptr || !seen.insert(model).second) continue;
    if (!checked_models.contains(model)) validate(*model, checked_meshes);
    clips.push_back(names_of(model->clips));
    variants.push_back(model->variants);
  }
  check_choice("camera", scene.settings.camera, {names_of(model_cameras(scene))});
  check_choice("clip", scene.settings.clip, clips);
  check_choice("variant", scene.settings.variant, variants);
}

}  // namespace sfumato
