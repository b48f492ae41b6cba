#include "io/scene_file/read_scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "io/scene_file/convert.hpp"
#include "io/scene_file/material.hpp"
#include "io/scene_file/placement.hpp"
#include "io/scene_file/settings_table.hpp"
#include "util/suggest.hpp"

namespace sfumato::scene_file {
namespace {

void read_settings(const Value& value, Scene& scene) {
  Table table{value};
  table.allow_one_of("transparent", "background");
  table.allow_one_of("frames", "turntable");
  table.allow_one_of("frames", "at");
  table.allow_one_of("view", "camera");
  read_options(table, value.key, scene);

  // Whether an option is under [image] or [render] is easily forgotten.
  for (const Value& item : value.items) {
    const auto option = std::ranges::find(options(), item.key, &Option::name);
    if (option == options().end() || option->table.empty() || option->table == value.key) continue;
    fail(item.key_place, fmt::format("'{}' is not a key of [{}]", item.key, value.key),
         fmt::format("put it under [{}]", option->table));
  }
  table.refuse_unknown_keys();

  const Value* samples = table.find("samples");
  if (samples != nullptr && scene.settings.adaptive != Adaptive::kAuto) to_whole(*samples, {});
}

void read_camera(const Value& value, Scene& scene) {
  Table table{value};
  Camera& camera = scene.camera;
  if (const std::optional<Placement> placement = read_placement(table)) camera.placement = placement;
  read_options(table, "camera", scene);
  table.allow_one_of("focus_distance", "focus_on");
  read(table.find("focus_distance"), camera.focus_distance, kPositive);
  read(table.find("focus_on"), camera.focus_on);
  read(table.find("pivot"), camera.pivot);
  table.refuse_unknown_keys();
  if (camera.blades == 1 || camera.blades == 2) {
    fail_as_not(*table.find("blades"), "3 or more", "0 gives a round aperture");
  }
}

void read_environment(const Value& value, Environment& environment, Assets& assets, const WarningHandler& warn) {
  Table table{value};
  table.allow_one_of("color", "file");
  const Value* color = table.find("color");
  const Value* file = table.find("file");
  read(color, environment.color, kNotNegative);
  if (file != nullptr) assets.request(*file, environment.map);
  read(table.find("strength"), environment.strength, kNotNegative);
  read(table.find("rotate"), environment.rotate);
  table.refuse_unknown_keys();
  if (color == nullptr && file == nullptr && !value.items.empty()) {
    warn({locate(value.items.front().key_place), "the environment is black", "give it a 'color' or a 'file'"});
  }
}

Shape read_shape(const Value& type, Table& table) {
  using enum ShapeType;
  Shape shape;
  convert(type, shape.type, {});
  const std::string owner = "a " + type.word;
  const bool is_round = shape.type != kPlane && shape.type != kBox;

  double radius = 1;
  double height = 1;
  read(table.find_if(is_round, "radius", owner), radius, kPositive);
  read(table.find_if(shape.type == kCylinder, "height", owner), height, kPositive);
  shape.size =
      is_round ? Double3{2 * radius, shape.type == kSphere ? 2 * radius : height, 2 * radius} : Double3{1, 1, 1};

  const Value* size = table.find_if(!is_round, "size", owner);
  if (size != nullptr && shape.type == kBox) shape.size = to_numbers<double, 3>(*size, kPositive, Count::kOneForAll);
  if (size != nullptr && shape.type == kPlane) {
    const auto [x, z] = to_numbers<double, 2>(*size, kPositive, Count::kOneForAll);
    shape.size = {x, 1, z};
  }
  return shape;
}

std::vector<std::string> material_names(const Scene& scene) {
  std::vector<std::string> names;
  names.reserve(scene.materials.size());
  for (const auto& [name, material] : scene.materials) names.push_back(name);
  return names;
}

/// Empty for "auto", which leaves it to the model's format.
std::optional<UpAxis> to_up_axis(const Value* value) {
  if (value == nullptr) return UpAxis::kY;
  Names choices = choices_of(UpAxis{});
  choices.emplace_back("auto");
  const std::size_t choice = to_choice(*value, choices);
  return choice + 1 < choices.size() ? std::optional{static_cast<UpAxis>(choice)} : std::nullopt;
}

void read_object(const Value& value, Object& object, const Scene& scene, Assets& assets) {
  Table table{value};
  table.allow_one_of("file", "shape");
  const Value* file = table.find("file");
  const Value* shape = table.find("shape");
  const std::optional<UpAxis> up = to_up_axis(table.find_if(shape == nullptr, "up_axis", "a shape"));
  if (shape != nullptr) {
    object.geometry = read_shape(*shape, table);
  } else {
    for (const char* key : {"radius", "height", "size"})
      table.find_if(file == nullptr, key, "a model, which has 'scale'");
    if (file != nullptr) assets.request(*file, up, object.geometry.emplace<std::shared_ptr<const Model>>());
  }
  read(table.find_if(shape == nullptr, "clip", "a shape"), object.clip);
  read(table.find("name"), object.name);
  read(table.find("shadow_catcher"), object.shadow_catcher);
  object.placement = read_placement(table).value_or(Placement{});
  const Value* material = table.find("material");
  read(material, object.material);
  table.refuse_unknown_keys();

  if (file == nullptr && shape == nullptr) {
    fail(value.place, "an object needs a 'shape' or a 'file'", R"(add shape = "sphere" or file = "model.glb")");
  }
  if (object.material && !scene.materials.contains(*object.material)) {
    fail(material->place, fmt::format("no material is named '{}'", *object.material),
         scene.materials.empty() ? fmt::format("define it under [material.{}]", *object.material)
                                 : suggest_name(*object.material, material_names(scene)));
  }
}

Light read_light(const Value& value) {
  using enum LightType;
  Table table{value};
  Lamp lamp;
  const Value* type = table.find("type");
  read(type, lamp.type);
  const auto find_for = [&](bool applies, std::string_view key) {
    return table.find_if(applies || type == nullptr, key, fmt::format("a {} light", name_of(lamp.type)));
  };

  read(table.find("color"), lamp.color, kNotNegative);
  read(table.find("strength"), lamp.strength, kNotNegative);
  read(table.find("visible"), lamp.visible);
  if (const Value* size = find_for(lamp.type == kRectangle, "size")) {
    lamp.size = to_numbers<float, 2>(*size, kPositive, Count::kOneForAll);
  }
  read(find_for(lamp.type == kDisk || lamp.type == kSphere, "radius"), lamp.radius, kPositive);
  read(find_for(lamp.type == kSun, "angle"), lamp.angle, range::kLampAngle);
  if (const Value* cone = find_for(lamp.type == kSpot, "cone")) {
    convert(*cone, lamp.cone, range::kLampAngle);
    if (lamp.cone[0] > lamp.cone[1]) fail(cone->place, "the inner cone is wider than the outer", "swap them");
  }
  Light light{lamp, read_placement(table).value_or(Placement{})};
  table.refuse_unknown_keys();
  if (type == nullptr) {
    fail(value.place, "a light needs a 'type'",
         fmt::format("the choices are {}", fmt::join(choices_of(lamp.type), ", ")));
  }
  return light;
}

std::span<const Value> tables_in(const Value* list) {
  if (list == nullptr) return {};
  if (list->kind != Value::Kind::kList) {
    fail_as_not(*list, "a list of tables", fmt::format("start each with [[{}]], in double brackets", list->key));
  }
  return list->items;
}

std::span<const Value> materials_in(const Value* table) {
  if (table == nullptr) return {};
  const auto require_table = [](const Value& value) {
    if (value.kind != Value::Kind::kTable) fail_as_not(value, "a table", "start each material with [material.NAME]");
  };
  require_table(*table);
  std::ranges::for_each(table->items, require_table);
  return table->items;
}

/// An override of a misspelt material makes a new one, and would otherwise change nothing.
void refuse_if_unused(const Value& material, const Scene& scene) {
  if (std::ranges::count(scene.objects, std::optional{material.key}, &Object::material) > 0) return;
  std::vector<std::string> others = material_names(scene);
  std::erase(others, material.key);
  fail(
      material.place, fmt::format("no object has the material '{}'", material.key),
      others.empty() ? fmt::format("also set object.0.material={}", material.key) : suggest_name(material.key, others));
}

}  // namespace

void read_scene(Table& root, Scene& scene, Assets& assets, const WarningHandler& warn) {
  const Value* image = root.find("image");
  const Value* render = root.find("render");
  const Value* camera = root.find("camera");
  const Value* environment = root.find("environment");
  const std::span<const Value> materials = materials_in(root.find("material"));
  const std::span<const Value> objects = tables_in(root.find("object"));
  const std::span<const Value> lights = tables_in(root.find("light"));
  root.refuse_unknown_keys();

  if (image != nullptr) read_settings(*image, scene);
  if (render != nullptr) read_settings(*render, scene);
  if (camera != nullptr) read_camera(*camera, scene);
  if (environment != nullptr) read_environment(*environment, scene.environment.emplace(), assets, warn);
  for (const Value& material : materials) read_material(material, scene.materials[material.key], assets);
  const std::size_t first = scene.objects.size();
  scene.objects.resize(first + objects.size());
  for (std::size_t i = 0; i < objects.size(); ++i) read_object(objects[i], scene.objects[first + i], scene, assets);
  for (const Value& light : lights) scene.lights.push_back(read_light(light));
  for (const Value& material : materials) {
    if (material.is_override()) refuse_if_unused(material, scene);
  }
}

}  // namespace sfumato::scene_file
