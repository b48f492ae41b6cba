#include "scene/schema/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "scene/animation/placement.hpp"
#include "scene/choice.hpp"
#include "scene/schema/check.hpp"

namespace sfumato {
namespace {

void check_ranges(const Settings& settings, const Check& check) {
  if (settings.size) {
    check.value("size", std::array{settings.size->width, settings.size->height}, range::kSize);
    if (const auto fault = fault_of_area(*settings.size)) throw Error{*fault};
  }
  check.value("exposure", settings.exposure, range::kExposure);
  check.value("background", settings.background, kUnit);
  check.value("samples", settings.samples, range::kSamples);
  check.value("noise", settings.noise, range::kNoise);
  check.value("time", settings.time, kPositive);
  check.value("edge_threshold", settings.edge_threshold, kUnit);
  check.value("shadow_rays", settings.shadow_rays, range::kRays);
  check.value("gloss_rays", settings.gloss_rays, range::kRays);
  check.value("transmission_rays", settings.transmission_rays, range::kRays);
  check.value("bounces", settings.bounces, range::kBounces);
  check.value("clamp", settings.clamp, kPositive);
  check.value("view", settings.view);
  if (settings.view) check.value("the elevation of view", (*settings.view)[1], range::kElevation);
  check.value("at", settings.at);
  check.value("frames", settings.frames, range::kFrames);
  check.value("fps", settings.fps, kPositive);
  check.value("turntable", settings.turntable, range::kTurntable);
  check.value("threads", settings.threads, range::kThreads);
  check.value("shard", settings.shard, range::kShard);
}

void check_agreement(const Settings& settings, const Check& check) {
  const double samples = settings.samples.value_or(1);
  check.that(settings.adaptive == Adaptive::kAuto || samples == floor(samples), "samples is not a whole number",
             "round it, or set adaptive to auto, which takes it as an average");
  check.that(!settings.mask || settings.adaptive == Adaptive::kEdges, "a mask is used only as an edge map",
             "set adaptive to edges, or leave out mask");
  check.that(!settings.frames || !settings.turntable, "frames and turntable both ask for a sequence", "keep one");
  check.that(!settings.frames || settings.at == 0, "at asks for one moment, and frames for a sequence", "keep one");
  check.that(!settings.frames || (*settings.frames)[0] <= (*settings.frames)[1],
             "the last of frames is before the first", "give the earlier one first");
  check.that(!settings.view || !settings.camera, "view and camera both say where the camera is", "keep one");
  check.that(!settings.transparent || !settings.background, "a transparent picture has no background", "keep one");
  const auto [shard, shards] = settings.shard.value_or(std::array{0, 1});
  check.that(shard >= 0 && shard < shards, "there is no such shard", "count them from 0");
  check.that(!settings.samples || samples >= shards, "there are more shards than samples", "use fewer shards");
  check.that(!settings.shard || settings.passes.empty(), "shards have no passes", "render those without shard");
}

void check_placement(const Placement& placement, const Check& check) {
  const auto check_pose = [&](const auto& pose) {
    check.value("position", pose.position);
    check.value("rotate", pose.rotate);
    check.value("scale", pose.scale);
    check.value("look_at", pose.look_at);
  };
  check_pose(placement);
  check.value("up", placement.up);
  check.value("velocity", placement.velocity);
  check.value("spin", placement.spin);
  bool rotates = placement.rotate != Double3{};
  for (const Key& key : placement.keys) {
    check_pose(key);
    check.value("a key's time", key.time);
    rotates = rotates || key.rotate;
  }
  check.that(std::ranges::is_sorted(placement.keys, {}, &Key::time), "keys are not in order of time", "sort them");
  if (const std::optional<Point> sight = line_of_sight(placement, 0)) {
    check.that(!rotates, "rotate and look_at both say which way it faces", "keep one");
    check.that(*sight != Point{}, "look_at is the same point as position", "move one of them");
    check.that(placement.up != Double3{}, "up has no direction", "leave it out for +Y");
  }
}

void check_calibration(const Scene& scene, const Check& check) {
  constexpr Limits kFocalPixels{1e-3, range::kIntrinsics.most};
  const Camera& camera = scene.camera;
  check.value("intrinsics", camera.intrinsics, range::kIntrinsics);
  if (camera.intrinsics) {
    check.value("fx", (*camera.intrinsics)[0], kFocalPixels);
    check.value("fy", (*camera.intrinsics)[1], kFocalPixels);
    check.that(scene.settings.size.has_value(), "intrinsics are in pixels, and the picture has no size",
               "set size to that of the calibrated pictures");
  }
  check.value("distortion", camera.distortion, range::kDistortion);
  check.that(camera.projection.value_or(Projection::kPerspective) == Projection::kPerspective ||
                 (!camera.intrinsics && !camera.distortion),
             "intrinsics and distortion belong to a perspective camera", "leave out projection");
  check.value("rvec", camera.rvec);
  check.value("tvec", camera.tvec);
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
  check_calibration(scene, check);
  check.value("focal_length", camera.focal_length, kPositive);
  check.value("sensor_width", camera.sensor_width, kPositive);
  check.value("view_width", camera.view_width, kPositive);
  check.value("f_stop", camera.f_stop, kPositive);
  check.value("focus_distance", camera.focus_distance, kPositive);
  if (camera.blades != 0) check.value("blades", camera.blades, {3, range::kBlades.most});
  check.value("shutter", camera.shutter);
  check.value("rolling_shutter", camera.rolling_shutter, kNotNegative);
  check.value("pivot", camera.pivot);
  check.that(!camera.shutter || (*camera.shutter)[0] <= (*camera.shutter)[1], "the shutter closes before it opens",
             "give shutter as [opens, closes]");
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
  check.light(environment.color, environment.strength);
  check.value("rotate", environment.rotate);
  if (environment.map) check.bitmap("its map", environment.map.get());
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

void validate(const Scene& scene, const Scene& sound) {
  check_ranges(scene.settings, Check(""));
  check_agreement(scene.settings, Check(""));
  check_camera(scene);
  if (scene.environment) check_environment(*scene.environment);
  for (const auto& [name, material] : scene.materials) Check("material '" + name + "'").material(material);
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Check check(fmt::format("light {}", i + 1));
    check.lamp(scene.lights[i].lamp);
    check_placement(scene.lights[i].placement, check);
  }

  std::unordered_set<const Model*> sound_models;
  std::unordered_set<const Mesh*> sound_meshes;
  for (const Object& object : sound.objects) {
    const Model* model = model_of(object);
    if (model == nullptr || !sound_models.insert(model).second) continue;
    for (const Node& node : model->nodes) {
      for (const Part& part : node.parts) sound_meshes.insert(part.mesh.get());
    }
  }

  std::unordered_set<const Model*> seen;
  std::vector<std::vector<std::string>> clips;
  std::vector<std::vector<std::string>> variants;
  for (std::size_t i = 0; i < scene.objects.size(); ++i) {
    check_object(scene, i);
    const Model* model = model_of(scene.objects[i]);
    if (model == nullptr || !seen.insert(model).second) continue;
    if (!sound_models.contains(model)) validate(*model, sound_meshes);
    clips.push_back(names_of(model->clips));
    variants.push_back(model->variants);
  }
  check_choice("camera", scene.settings.camera, {names_of(model_cameras(scene))});
  check_choice("clip", scene.settings.clip, clips);
  check_choice("variant", scene.settings.variant, variants);
}

}  // namespace sfumato
