#include <fmt/format.h>

#include "io/parse.hpp"
#include "io/scene_file/settings_table.hpp"
#include "io/scene_file/to_data.hpp"

namespace sfumato {

double scene_file::widened(float number) { return to_number<double>(fmt::to_string(number)).value_or(number); }

namespace {

using scene_file::to_data;

Entry::Data only_if(bool applies, const Entry::Data& data) { return applies ? data : Entry::Data{}; }

Entries joined(Entries first, const Entries& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Entries keys_of(const Key& key) {
  Entries entries{{"time", key.time},
                  {"position", to_data(key.position)},
                  {"rotate", to_data(key.rotate)},
                  {"scale", to_data(key.scale)},
                  {"look_at", to_data(key.look_at)}};
  std::erase_if(entries, [](const Entry& entry) { return std::holds_alternative<std::monostate>(entry.data); });
  return entries;
}

Entries keys_of(const Placement& placement) {
  Entry::List keys;
  for (const Key& key : placement.keys) keys.items.push_back({.data = Entry::Table{keys_of(key)}});
  return {{"position", to_data(placement.position)},
          {"rotate", only_if(!placement.look_at, to_data(placement.rotate))},
          {"scale", to_data(placement.scale)},
          {"look_at", to_data(placement.look_at)},
          {"up", to_data(placement.up)},
          {"velocity", to_data(placement.velocity)},
          {"spin", to_data(placement.spin)},
          {"keys", keys}};
}

}  // namespace

Entries keys_of(const Settings& settings) {
  const Scene scene{.settings = settings};
  return joined(scene_file::option_values("image", scene), scene_file::option_values("render", scene));
}

Entries keys_of(const Camera& camera) {
  Entries placing = keys_of(camera.placement.value_or(Placement{}));
  for (Entry& entry : placing) entry.data = only_if(camera.placement.has_value(), entry.data);
  return joined(joined(placing, scene_file::option_values("camera", {.camera = camera})),
                {{"focus_distance", to_data(camera.focus_distance)},
                 {"focus_on", to_data(camera.focus_on)},
                 {"pivot", to_data(camera.pivot)}});
}

Entries keys_of(const Environment& environment) {
  return {{"color", only_if(!environment.map, to_data(environment.color))},
          {"file", only_if(environment.map != nullptr, Asset{environment.map})},
          {"strength", to_data(environment.strength)},
          {"rotate", environment.rotate}};
}

Entries keys_of(const Object& object) {
  using enum ShapeType;
  const auto* model = std::get_if<std::shared_ptr<const Model>>(&object.geometry);
  const Shape shape = model != nullptr ? Shape{} : std::get<Shape>(object.geometry);
  const auto [x, y, z] = shape.size;
  const bool is_round = shape.type != kPlane && shape.type != kBox;
  return joined({{"name", only_if(!object.name.empty(), object.name)},
                 {"file", model != nullptr ? Entry::Data{Asset{*model}} : Entry::Data{}},
                 {"shape", only_if(model == nullptr, to_data(shape.type))},
                 {"radius", only_if(model == nullptr && is_round, x / 2)},
                 {"height", only_if(shape.type == kCylinder, y)},
                 {"size", only_if(!is_round, shape.type == kBox ? to_data(shape.size) : to_data(Double2{x, z}))},
                 {"material", to_data(object.material)},
                 {"clip", to_data(object.clip)},
                 {"shadow_catcher", object.shadow_catcher}},
                keys_of(object.placement));
}

Entries keys_of(const Light& light) {
  using enum LightType;
  const Lamp& lamp = light.lamp;
  return joined({{"type", to_data(lamp.type)},
                 {"color", to_data(lamp.color)},
                 {"strength", to_data(lamp.strength)},
                 {"visible", lamp.visible},
                 {"size", only_if(lamp.type == kRectangle, to_data(lamp.size))},
                 {"radius", only_if(lamp.type == kDisk || lamp.type == kSphere, to_data(lamp.radius))},
                 {"angle", only_if(lamp.type == kSun, to_data(lamp.angle))},
                 {"cone", only_if(lamp.type == kSpot, to_data(lamp.cone))}},
                keys_of(light.placement));
}

}  // namespace sfumato
