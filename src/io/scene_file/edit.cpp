// A part is edited by reading its keys again, with the changes as overrides. So there is one set of rules for values.
#include <fmt/format.h>

#include <algorithm>

#include "io/scene_file/override.hpp"
#include "io/scene_file/read_scene.hpp"
#include "sfumato/keys.hpp"
#include "sfumato/options.hpp"
#include "util/suggest.hpp"

namespace sfumato {
namespace {

using scene_file::Place;
using scene_file::Source;
using scene_file::Value;

Place place_in_edit(bool is_change) {
  return {std::make_shared<const Source>(Source{.is_override = is_change, .is_edit = true})};
}

bool is_set(const Entry& entry) { return !std::holds_alternative<std::monostate>(entry.data); }

std::string word_of(const Entry::Data& data) {
  const auto write = [](const auto& value) {
    if constexpr (requires { std::string{value}; } || std::is_arithmetic_v<std::decay_t<decltype(value)>>) {
      return fmt::format("{}", value);
    } else {
      return std::string{};
    }
  };
  return std::visit(write, data);
}

Value to_value(const std::string& key, const Entry::Data& data, const Place& place) {
  Value value{Value::Kind::kWord, key, word_of(data), {}, place, place};
  if (const auto* list = std::get_if<Entry::List>(&data)) {
    value.kind = Value::Kind::kList;
    for (const Entry& item : list->items) value.items.push_back(to_value(key, item.data, place));
  } else if (const auto* table = std::get_if<Entry::Table>(&data)) {
    value.kind = Value::Kind::kTable;
    for (const Entry& entry : table->entries) {
      if (is_set(entry)) value.items.push_back(to_value(entry.key, entry.data, place));
    }
  } else if (const auto* asset = std::get_if<Asset>(&data)) {
    value.kind = Value::Kind::kAsset;
    value.asset = std::make_shared<const Asset>(*asset);
  }
  return value;
}

Value holder(const std::string& key, std::vector<Value> items, Value::Kind kind = Value::Kind::kTable) {
  const Place place = place_in_edit(false);
  return {kind, key, "", std::move(items), place, place};
}

/// The keys that a part has, with the changes in place of those that they name.
Value merged(const std::string& name, Entries keys, const Entries& changes) {
  const Place change_place = place_in_edit(true);
  std::vector<std::string> known;
  std::ranges::transform(keys, std::back_inserter(known), &Entry::key);
  for (const Entry& change : changes) {
    if (std::erase_if(keys, [&](const Entry& entry) { return entry.key == change.key; }) > 0) continue;
    fail(change_place, fmt::format("unknown key '{}'", change.key), suggest_name(change.key, known));
  }
  Value table = to_value(name, Entry::Table{std::move(keys)}, place_in_edit(false));
  for (const Entry& change : changes) {
    if (is_set(change)) table.items.push_back(to_value(change.key, change.data, change_place));
  }
  return table;
}

/// Reads a scene file that has just these tables.
Scene read(std::vector<Value> tables, Scene scene = {}) {
  const Value tree = holder("", std::move(tables));
  scene_file::Table root{tree};
  scene_file::AssetCache cache;
  scene_file::Assets assets{cache};
  read_scene(root, scene, assets, [](const Diagnostic&) {});
  assets.read_all(print_warning);
  return scene;
}

}  // namespace

Settings edited(const Settings& settings, const Entries& changes) {
  Value image = holder("image", {});
  Value render = holder("render", {});
  Value all = merged("", keys_of(settings), changes);
  for (Value& value : all.items) {
    const bool is_of_image = std::ranges::find(options(), value.key, &Option::name)->table == "image";
    (is_of_image ? image : render).items.push_back(std::move(value));
  }
  return read({image, render}).settings;
}

Camera edited(const Camera& camera, const Entries& changes) {
  return read({merged("camera", keys_of(camera), changes)}).camera;
}

Environment edited(const Environment& environment, const Entries& changes) {
  return *read({merged("environment", keys_of(environment), changes)}).environment;
}

Material edited(const Material& material, const Entries& changes) {
  return read({holder("material", {merged(material.name, keys_of(material), changes)})}).materials.at(material.name);
}

Object edited(const Object& object, const Entries& changes) {
  const Value table = merged("object", keys_of(object), changes);
  Scene scene;  // whether the object's real scene has the material is checked when that is rendered
  const auto material = std::ranges::find(table.items, "material", &Value::key);
  if (material != table.items.end()) scene.materials[material->word] = {};
  return read({holder("object", {table}, Value::Kind::kList)}, scene).objects.front();
}

Light edited(const Light& light, const Entries& changes) {
  return read({holder("light", {merged("light", keys_of(light), changes)}, Value::Kind::kList)}).lights.front();
}

Scene with_options(Scene scene, const Entries& changes) {
  std::vector<std::string> known;
  for (const Option& option : options()) {
    if (option.name != "up" && option.name != "allow") known.push_back(option.name);
  }

  std::map<std::string, Entries> by_table;
  for (const auto& [name, data] : changes) {
    if (std::ranges::count(known, name) == 0) {
      fail(place_in_edit(true), fmt::format("unknown option '{}'", name), suggest_name(name, known));
    }
    const std::string key = scene_file::key_for({name, word_of(data)});
    const std::string table = key.substr(0, key.find('.'));
    by_table[table == "image" ? "render" : table].push_back({key.substr(table.size() + 1), data});
  }
  for (const auto& [table, entries] : by_table) {
    if (table == "render") scene.settings = edited(scene.settings, entries);
    if (table == "camera") scene.camera = edited(scene.camera, entries);
    if (table != "environment") continue;
    scene.environment = is_set(entries.front())
                            ? std::optional{edited(scene.environment.value_or(Environment{}), entries)}
                            : std::nullopt;
  }
  return scene;
}

}  // namespace sfumato
