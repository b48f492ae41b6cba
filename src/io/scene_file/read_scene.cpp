#include <fmt/format.h>

#include <span>

#include "io/scene_file/read_part.hpp"
#include "util/suggest.hpp"

namespace sfumato::scene_file {
namespace {

std::vector<std::string> material_names(const Scene& scene) {
  std::vector<std::string> names;
  names.reserve(scene.materials.size());
  for (const auto& [name, material] : scene.materials) names.push_back(name);
  return names;
}

void read_environment(const Value& value, Environment& environment, Assets& assets, const WarningHandler& warn) {
  const Table table{value};
  read_part(table, environment, assets);
  if (table.has("color") || table.has("file") || value.items.empty()) return;
  warn({locate(value.items.front().key_place), "the environment is black", "give it a 'color' or a 'file'"});
}

void read_object(const Value& value, Object& object, const Scene& scene, Assets& assets) {
  const Table table{value};
  read_part(table, object, assets);
  if (!object.material || scene.materials.contains(*object.material)) return;
  fail(table.place_of("material"), fmt::format("no material is named '{}'", *object.material),
       scene.materials.empty() ? fmt::format("define it under [material.{}]", *object.material)
                               : suggest_name(*object.material, material_names(scene)));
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

  if (image != nullptr) read_part(Table{*image}, scene.settings, assets);
  if (render != nullptr) read_part(Table{*render}, scene.settings, assets);
  if (camera != nullptr) read_part(Table{*camera}, scene.camera, assets);
  if (environment != nullptr) read_environment(*environment, scene.environment.emplace(), assets, warn);
  for (const Value& material : materials) {
    scene.materials[material.key].name = material.key;
    read_part(Table{material}, scene.materials[material.key], assets);
  }
  const std::size_t first = scene.objects.size();
  scene.objects.resize(first + objects.size());
  for (std::size_t i = 0; i < objects.size(); ++i) read_object(objects[i], scene.objects[first + i], scene, assets);
  for (const Value& light : lights) read_part(Table{light}, scene.lights.emplace_back(), assets);
  for (const Value& material : materials) {
    if (material.is_override()) refuse_if_unused(material, scene);
  }
}

}  // namespace sfumato::scene_file
