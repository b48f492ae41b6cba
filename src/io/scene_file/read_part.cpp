#include "io/scene_file/read_part.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/scene_file/convert.hpp"
#include "scene/schema/rules.hpp"

namespace sfumato::scene_file {
namespace {

void read_keyframes(const Value& list, std::vector<Key>& keys, Assets& assets);

template <class T>
void read_member(const Value& value, T& into, const schema::Row& row, Assets& assets) {
  if constexpr (requires { into.texture; }) {
    read_textured(value, into, row, assets);
  } else if constexpr (std::is_same_v<T, std::vector<Key>>) {
    read_keyframes(value, into, assets);
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const Bitmap>>) {
    assets.request(value, into);
  } else if constexpr (!std::is_same_v<T, std::shared_ptr<const Model>>) {  // a model waits for its `up_axis`
    convert(value, into, row);
  }
}

/// Reads the keys that the schema has for a struct, and applies its rules. `kind` says which keys apply, as in
/// Row::applies_to(), and `owner` is what messages call a part of that kind.
template <class Struct>
void read_fields(Table& table, Struct& into, Assets& assets, std::string_view kind = "", std::string_view owner = "") {
  schema::for_each_field<Struct>([&](const schema::Row& row) {
    if (!row.traits.excludes.empty()) table.allow_one_of(row.traits.excludes, row.key());
  });
  schema::for_each_field<Struct>([&]<class T>(const schema::Field<Struct, T>& field) {
    if (!table.may_hold(field.traits.table)) return;
    const bool applies = field.applies_to(kind);
    const Value* value = table.find_if(applies, field.key(), owner);
    if (value != nullptr || !applies || table.clears(field.key())) {
      into.*field.member = schema::defaults<Struct>().*field.member;
    }
    if (value != nullptr) read_member(*value, into.*field.member, field, assets);
  });
  if (const auto fault = schema::first_fault(into)) fail(table.place_of(fault->key), fault->problem, fault->remedy);
}

void read_keyframes(const Value& list, std::vector<Key>& keys, Assets& assets) {
  if (list.kind != Value::Kind::kList) fail_as_not(list, "a list of tables", "write [{ time = 0, ... }, ...]");
  for (const Value& item : list.items) {
    Table table{item};
    read_fields(table, keys.emplace_back(), assets);
    table.refuse_unknown_keys();
    if (!table.has("time")) fail(item.place, "this key has no time", "add one in seconds, such as time = 0");
    if (keys.size() > 1 && keys.back().time <= keys[keys.size() - 2].time) {
      fail(item.place, "this key is not later than the one before it", "list the keys in order of time");
    }
  }
}

void read_placement(Table& table, Placement& placement, Assets& assets) {
  read_fields(table, placement, assets);
  if (table.has("scale") && std::ranges::count(placement.scale, 0) > 0) {
    fail(table.place_of("scale"), "a scale of 0 leaves nothing", "1 keeps a size");
  }
  const auto is_keyed = [&](std::optional<Double3> Key::* part) {
    return std::ranges::any_of(placement.keys, [&](const Key& key) { return (key.*part).has_value(); });
  };
  const bool is_aimed = placement.look_at || is_keyed(&Key::look_at);
  const bool is_turned = table.is_edit() ? placement.rotate != Double3{} : table.has("rotate");
  if (is_aimed && (is_turned || is_keyed(&Key::rotate))) {
    fail(table.place_of("keys"), "'rotate' and 'look_at' cannot both be given",
         "use one of them, in the keys and outside");
  }
  if (!table.is_edit()) {  // edits come in any order, so what keys need of each other waits until the render
    if (placement.look_at == placement.position && placement.keys.empty()) {
      fail(table.place_of("look_at"), "'look_at' is the same point as 'position'",
           "move one of them; position is 0, 0, 0 unless set");
    }
    table.find_if(is_aimed, "up", "what has no 'look_at'");
  }
  if (placement.up == Double3{}) fail(table.place_of("up"), "'up' has no direction", "the default is [0, 1, 0]");
}

Shape shape_of(const schema::GeometryKeys& keys) {
  const double diameter = 2 * keys.radius;
  const std::vector<double>& size = keys.size;
  switch (const ShapeType type = *keys.shape) {
    case ShapeType::kPlane:
      return {type, {size.front(), 1, size.back()}};
    case ShapeType::kBox:
      return {type, {size.front(), size.size() == 2 ? 1 : size[size.size() / 2], size.back()}};
    default:
      return {type, {diameter, type == ShapeType::kSphere ? diameter : keys.height, diameter}};
  }
}

}  // namespace

schema::GeometryKeys geometry_keys_of(const Object& object) {
  const Shape* shape = std::get_if<Shape>(&object.geometry);
  if (shape == nullptr) return {.file = std::get<std::shared_ptr<const Model>>(object.geometry)};
  const auto [x, y, z] = shape->size;
  if (shape->type == ShapeType::kPlane) return {.shape = shape->type, .size = {x, z}};
  if (shape->type == ShapeType::kBox) return {.shape = shape->type, .size = {x, y, z}};
  return {.shape = shape->type, .radius = x / 2, .height = shape->type == ShapeType::kCylinder ? y : 1};
}

void read_part(Table table, Settings& settings, Assets& assets) {
  for (const Option& option : options()) {
    if (option.table.empty() || table.is_edit()) continue;
    if (!table.may_hold(option.table)) table.refuse_as_misplaced(option.name, option.table);
    if (option.at_load) table.find(option.name);  // it was read before the scene
  }
  read_fields(table, settings, assets);
  table.refuse_unknown_keys();
}

void read_part(Table table, Camera& camera, Assets& assets) {
  schema::for_each_field<Placement>([&](const schema::Row& row) {
    if (!camera.placement && table.find(row.key()) != nullptr) camera.placement.emplace();
  });
  if (camera.placement) read_placement(table, *camera.placement, assets);
  read_fields(table, camera, assets);
  table.refuse_unknown_keys();
}

void read_part(Table table, Environment& environment, Assets& assets) {
  read_fields(table, environment, assets);
  table.refuse_unknown_keys();
}

void read_part(Table table, Material& material, Assets& assets) {
  read_fields(table, material, assets);
  table.refuse_unknown_keys();
}

void read_part(Table table, Object& object, Assets& assets) {
  schema::GeometryKeys geometry = table.is_edit() ? geometry_keys_of(object) : schema::GeometryKeys{};
  table.allow_one_of("file", "shape");
  if (table.clears("shape")) geometry.shape.reset();
  read(table.find("shape"), geometry.shape);
  const Value* file = table.find("file");
  // A bad path is reported first, since a bare model is named after it.
  if (std::filesystem::path path; file != nullptr && !file->asset) read(file, path);
  const bool is_model = file != nullptr || (geometry.file && !table.clears("file"));
  const std::string kind = geometry.shape ? name_of(*geometry.shape) : is_model ? "model" : "";
  const std::string owner = is_model ? "a model, which has 'scale'" : "a " + kind;

  read_fields(table, geometry, assets, kind, owner);
  read_fields(table, object, assets, kind, owner);
  read_placement(table, object.placement, assets);
  table.refuse_unknown_keys();
  if (kind.empty()) {
    fail(table.place(), "an object needs a 'shape' or a 'file'", R"(add shape = "sphere" or file = "model.glb")");
  }
  table.find_if(file != nullptr && !file->asset, "up_axis", "a model that is already loaded");
  if (const Value* size = table.find("size")) {  // the shape decides how many numbers there must be
    to_parts(*size, geometry.shape == ShapeType::kBox ? 3 : 2, {.short_form = schema::ShortForm::kOneForAll});
  }

  if (geometry.shape) object.geometry = shape_of(geometry);
  if (file == nullptr) return;
  std::optional<UpAxis> up;
  if (geometry.up_axis != schema::ModelUp::kAuto) up = static_cast<UpAxis>(geometry.up_axis);
  assets.request(*file, up, object.geometry.emplace<std::shared_ptr<const Model>>());
}

void read_part(Table table, Light& light, Assets& assets) {
  read(table.find("type"), light.lamp.type);
  const bool has_type = table.is_edit() ? !table.clears("type") : table.has("type");
  const std::string kind = has_type ? name_of(light.lamp.type) : "";
  read_fields(table, light.lamp, assets, kind, fmt::format("a {} light", kind));
  read_placement(table, light.placement, assets);
  table.refuse_unknown_keys();
  if (has_type) return;
  fail(table.place(), "a light needs a 'type'",
       fmt::format("the choices are {}", fmt::join(choices_of(LightType{}), ", ")));
}

}  // namespace sfumato::scene_file
