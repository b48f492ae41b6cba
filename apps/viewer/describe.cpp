#include "describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "sfumato/info.hpp"
#include "sfumato/names.hpp"
#include "sfumato/options.hpp"
#include "sfumato/viewpoint.hpp"

namespace sfumato::viewer {
namespace {

/// Numbers keep all their digits: a camera may be far from the origin.
template <class T>
std::string to_json(const T& value) {
  if constexpr (Named<T>) {
    return json::string(name_of(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::isfinite(static_cast<double>(value)) ? fmt::to_string(value) : "null";
  } else if constexpr (std::is_same_v<T, std::string>) {
    return json::string(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? to_json(*value) : "null";
  } else if constexpr (requires { value.name; }) {
    return to_json(value.name);
  } else {
    std::vector<std::string> items;
    std::ranges::transform(value, std::back_inserter(items), [](const auto& item) { return to_json(item); });
    return json::array(items);
  }
}

std::string values_of(const Scene& scene, const Viewpoint& view) {
  const Settings& settings = scene.settings;
  const Camera& camera = scene.camera;
  const Environment environment = scene.environment.value_or(Environment{});
  return json::object({{"size", to_json(std::array{view.size.width, view.size.height})},
                       {"exposure", to_json(settings.exposure)},
                       {"tonemap", to_json(settings.tonemap)},
                       {"samples", to_json(settings.samples)},
                       {"denoise", to_json(settings.denoise)},
                       {"look", to_json(settings.look)},
                       {"camera", to_json(settings.camera)},
                       {"clip", to_json(settings.clip)},
                       {"variant", to_json(settings.variant)},
                       {"at", to_json(settings.at)},
                       {"without", to_json(settings.without)},
                       {"method", to_json(settings.method)},
                       {"sampler", to_json(settings.sampler)},
                       {"adaptive", to_json(settings.adaptive)},
                       {"focal_length", to_json(camera.sensor_width / view.view_width)},
                       {"f_stop", to_json(camera.f_stop)},
                       {"blades", to_json(camera.blades)},
                       {"shutter", to_json(camera.shutter.value_or(Double2{}))},
                       {"camera.focus_distance", to_json(view.focus_distance)},
                       {"camera.focus_on", to_json(camera.focus_on)},
                       {"environment.color", to_json(std::ranges::max(environment.color))},
                       {"environment.strength", to_json(environment.strength)},
                       {"environment.rotate", to_json(environment.rotate)}});
}

/// The changes that must go with a new position and aim, for those to count and for the rest to stay as it is.
std::string changes_to_take_camera(const Scene& scene, const Viewpoint& view) {
  const Camera& camera = scene.camera;
  const Placement placement = camera.placement.value_or(Placement{});
  json::Members changes;
  const auto set_if = [&](bool is_needed, const char* key, const std::string& value = "unset") {
    if (is_needed) changes.emplace_back(key, json::string(value));
  };
  set_if(scene.settings.view.has_value(), "view");
  set_if(scene.settings.camera.has_value(), "camera");
  set_if(camera.rvec.has_value(), "rvec");
  set_if(camera.tvec.has_value(), "tvec");
  set_if(camera.placement && !placement.look_at, "camera.rotate");
  set_if(!placement.keys.empty(), "camera.keys");
  set_if(placement.spin != Double3{}, "camera.spin");
  set_if(view.has_studio_floor && !view.has_studio_light, "studio", "on");

  const Size size = view.size;
  set_if(!scene.settings.size, "size", fmt::format("{}x{}", size.width, size.height));
  set_if(!camera.projection && view.projection != Projection::kPerspective, "projection", name_of(view.projection));
  set_if(!camera.focal_length && !camera.intrinsics && view.projection == Projection::kPerspective, "focal_length",
         fmt::format("{:.6g}", camera.sensor_width / view.view_width));
  return json::object(changes);
}

std::string camera_of(const Scene& scene, const Viewpoint& view) {
  // A camera that tracks its subject keeps its velocity, so it is placed as of time 0.
  const Placement placement = scene.camera.placement.value_or(Placement{});
  Double3 position = view.position;
  for (std::size_t axis = 0; axis < 3; ++axis) position[axis] -= placement.velocity[axis] * view.time;
  return json::object({{"position", to_json(position)},
                       {"forward", to_json(view.forward)},
                       {"up", to_json(view.up)},
                       {"vertical", to_json(placement.up)},
                       {"distance", to_json(view.aim_distance.value_or(view.focus_distance))},
                       {"projection", to_json(view.projection)},
                       {"viewWidth", to_json(view.view_width)},
                       {"isPlaced", to_json(scene.camera.placement.has_value())},
                       {"isFraming", to_json(view.aim_distance && (!scene.camera.placement || scene.settings.view))},
                       {"isCalibrated", to_json(scene.camera.intrinsics.has_value())},
                       {"takenBy", changes_to_take_camera(scene, view)}});
}

/// Seconds until the last key, or 1 for steady motion. 0 if nothing moves.
double duration_of(const Scene& scene, const Info& info) {
  double duration = 0;
  const auto consider = [&](const Placement& placement) {
    if (placement.velocity != Double3{} || placement.spin != Double3{}) duration = std::max(duration, 1.0);
    if (!placement.keys.empty()) duration = std::max(duration, placement.keys.back().time);
  };
  consider(scene.camera.placement.value_or(Placement{}));
  for (const Object& object : scene.objects) consider(object.placement);
  for (const Light& light : scene.lights) consider(light.placement);
  for (const ClipInfo& clip : info.clips) duration = std::max(duration, clip.duration);
  return duration;
}

std::string contents_of(const Scene& scene, const Viewpoint& view) {
  const Info info = describe(scene);
  const bool clip_is_fixed =
      std::ranges::any_of(scene.objects, [](const Object& each) { return each.clip.has_value(); });
  const bool has_map = scene.environment && scene.environment->map;
  const std::string sky = view.has_studio_light ? "studio" : has_map ? "map" : scene.environment ? "color" : "none";
  return json::object({{"triangles", to_json(info.triangles)},
                       {"shapes", to_json(info.shapes)},
                       {"camera", to_json(info.cameras)},
                       {"clip", clip_is_fixed ? "[]" : to_json(info.clips)},
                       {"variant", to_json(info.variants)},
                       {"duration", to_json(duration_of(scene, info))},
                       {"sky", to_json(sky)}});
}

}  // namespace

std::string describe_options() {
  json::Members table;
  for (const Option& option : options()) {
    table.emplace_back(option.name, json::object({{"help", to_json(option.help)},
                                                  {"choices", to_json(option.choices)},
                                                  {"least", to_json(option.limits.least)},
                                                  {"most", to_json(option.limits.most)}}));
  }
  return json::object(table);
}

json::Members describe_scene(const Scene& scene, const WarningHandler& warn) {
  const Viewpoint view = viewpoint_of(scene, warn);
  return {
      {"values", values_of(scene, view)}, {"camera", camera_of(scene, view)}, {"contents", contents_of(scene, view)}};
}

json::Members describe_frame(const Frame& frame) {
  const Statistics& statistics = frame.statistics;
  return {{"width", to_json(frame.color.size.width)},
          {"height", to_json(frame.color.size.height)},
          {"cameraRays", to_json(statistics.camera_rays)},
          {"rays", to_json(statistics.rays)},
          {"mostSamples", to_json(std::ranges::max(frame.samples))},
          {"noise", to_json(statistics.noise)},
          {"isDenoised", to_json(statistics.denoised)}};
}

}  // namespace sfumato::viewer
