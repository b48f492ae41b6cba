#include <fmt/format.h>

#include "io/scene_file/read_part.hpp"
#include "util/suggest.hpp"

namespace sfumato {

template <class Part>
Part edited(Part part, const Value& changes) {
  scene_file::AssetCache cache;
  scene_file::Assets assets{cache};
  read_part(scene_file::Table{changes}, part, assets);
  assets.read_all(print_warning);
  return part;
}

template Settings edited(Settings, const Value&);
template Camera edited(Camera, const Value&);
template Environment edited(Environment, const Value&);
template Material edited(Material, const Value&);
template Object edited(Object, const Value&);
template Light edited(Light, const Value&);

Scene with_options(Scene scene, const Value& changes) {
  std::vector<std::string> known;
  for (const Option& option : options()) {
    if (!option.at_load) known.push_back(option.name);
  }

  Value settings;
  Value camera;
  for (Value change : changes.items) {
    if (std::ranges::count(known, change.key) == 0) {
      scene_file::fail({}, fmt::format("unknown option '{}'", change.key), suggest_name(change.key, known));
    }
    const std::string path = scene_file::key_for({change.key, change.text()});
    const std::string table = path.substr(0, path.find('.'));
    change.key = path.substr(table.size() + 1);
    if (table != "environment") {
      (table == "camera" ? camera : settings).items.push_back(change);
    } else if (change.kind == Value::Kind::kUnset) {
      scene.environment.reset();
    } else {
      scene.environment = edited(scene.environment.value_or(Environment{}), {.items = {change}});
    }
  }
  if (!settings.items.empty()) scene.settings = edited(scene.settings, settings);
  if (!camera.items.empty()) scene.camera = edited(scene.camera, camera);
  return scene;
}

}  // namespace sfumato
