// The parts of a scene, by their keys, and the snapshot of them all that a render takes.
#include <algorithm>

#include "job.hpp"
#include "sfumato/info.hpp"
#include "sfumato/load.hpp"
#include "sfumato/names.hpp"

namespace sfumato::python {
namespace {

/// `given` holds only the types that `to_library` in _table.py leaves.
Value to_value(nb::handle given, const std::string& key = "") {
  using enum Value::Kind;
  const auto of_asset = [&](Asset asset) {
    return Value{.kind = kAsset, .key = key, .asset = share(std::move(asset)).pointer};
  };
  if (given.is_none()) return {kUnset, key};
  if (nb::isinstance<nb::bytes>(given)) return {kWord, key, to_string(nb::borrow<nb::bytes>(given))};
  if (nb::isinstance<Picture>(given)) return of_asset(nb::cast<Picture>(given).asset);
  if (nb::isinstance<Shared<Model>>(given)) return of_asset(nb::cast<Shared<Model>>(given).pointer);
  Value value{kList, key};
  if (nb::isinstance<nb::list>(given)) {
    for (const nb::handle item : given) value.items.push_back(to_value(item, key));
  } else if (nb::isinstance<nb::dict>(given)) {
    value.kind = kTable;
    for (const auto [name, item] : nb::borrow<nb::dict>(given)) {
      value.items.push_back(to_value(item, to_string(nb::cast<nb::bytes>(name))));
    }
  } else {
    value.kind = nb::isinstance<nb::bool_>(given) ? kFlag : kNumber;
    value.number = nb::cast<double>(given);
  }
  return value;
}

nb::object to_python(const Value& value) {
  using enum Value::Kind;
  if (value.kind == kUnset) return nb::none();
  if (value.kind == kFlag) return nb::bool_{value.number != 0};
  if (value.kind == kInteger) return nb::int_{static_cast<std::int64_t>(value.number)};
  if (value.kind == kNumber) return nb::float_{value.number};
  if (value.kind == kWord) return to_text(value.word);
  if (value.kind == kAsset) {
    const auto* model = std::get_if<std::shared_ptr<const Model>>(value.asset.get());
    return model != nullptr ? nb::cast(Shared<Model>{*model}) : nb::cast(Picture{*value.asset});
  }
  if (value.kind == kList) {
    nb::list items;
    for (const Value& item : value.items) items.append(to_python(item));
    return nb::tuple{items};
  }
  nb::dict table;
  for (const Value& item : value.items) table[item.key.c_str()] = to_python(item);
  return table;
}

template <class Part>
nb::class_<Part> bind_part(nb::module_& module, const char* name) {
  const auto edit = [](Part& part, const nb::dict& changes) { part = edited(part, to_value(changes)); };
  nb::class_<Part> type{module, name};
  type.def(nb::init<>())
      .def("keys", [](const Part& part) { return nb::cast<nb::dict>(to_python(keys_of(part))); })
      .def("edit", edit, "changes"_a);
  return type;
}

/// An object, with the model as it now is, and a material that is the object's own and has no name.
using FullObject = std::tuple<Object, std::optional<Shared<Model>>, std::optional<Material>>;

Shared<Scene> make_scene(const Settings& settings, const Camera& camera, const std::optional<Environment>& environment,
                         const std::vector<std::tuple<nb::bytes, Material>>& materials,
                         const std::vector<FullObject>& objects, const std::vector<Light>& lights,
                         const nb::dict& options) {
  Scene scene{.settings = settings, .camera = camera, .environment = environment, .lights = lights};
  for (const auto& [name, material] : materials) scene.materials[to_string(name)] = material;
  for (const auto& [given, model, material] : objects) {
    Object& object = scene.objects.emplace_back(given);
    if (model) object.geometry = model->pointer;
    if (!material) continue;
    object.material = "of object " + std::to_string(scene.objects.size());
    while (!scene.materials.try_emplace(*object.material, *material).second) *object.material += "'";
  }
  for (auto& [name, material] : scene.materials) material.name = name;
  return share(with_options(std::move(scene), to_value(options)));
}

auto parts_of(const Shared<Scene>& handle) {
  const Scene& scene = *handle.pointer;
  std::vector<Material> materials;
  materials.reserve(scene.materials.size());
  for (const auto& [name, material] : scene.materials) materials.push_back(material);
  return std::tuple{scene.settings, scene.camera, scene.environment, materials, scene.objects, scene.lights};
}

Job* start_loading(const nb::bytes& file, const std::vector<std::tuple<std::string, nb::bytes>>& options) {
  std::vector<Override> overrides;
  overrides.reserve(options.size());
  for (const auto& [key, value] : options) overrides.push_back({key, to_string(value)});
  // A time in the scene file does not count, since the caller may yet change it.
  const bool obeys_time = std::ranges::count(overrides, "time", &Override::key) > 0;
  return Job::start([=, file = to_string(file)](const Monitor& m) {
    return share(load(file, overrides, m.on_warning, {m.while_preparing, obeys_time}));
  });
}

nb::dict fields_of(const Info& info) {
  const auto each = [](const auto& items, const auto& field) {
    nb::list fields;
    for (const auto& item : items) fields.append(field(item));
    return nb::tuple{fields};
  };
  const auto name = [](const auto& item) { return to_text(item.name); };
  nb::dict fields;
  fields["bounds"] = info.bounds;
  fields["triangles"] = info.triangles;
  fields["lines"] = info.lines;
  fields["points"] = info.points;
  fields["shapes"] = info.shapes;
  fields["cameras"] = each(info.cameras, name);
  fields["lights"] = each(info.lights, name);
  fields["clips"] = each(info.clips, [&](const ClipInfo& clip) { return nb::make_tuple(name(clip), clip.duration); });
  fields["materials"] = each(info.materials, to_text);
  fields["variants"] = each(info.variants, to_text);
  return fields;
}

}  // namespace

void bind_scene(nb::module_& module) {
  bind_part<Settings>(module, "Settings");
  bind_part<Camera>(module, "Camera");
  bind_part<Environment>(module, "Environment");
  bind_part<Material>(module, "Material").def("name", [](const Material& material) { return to_text(material.name); });
  bind_part<Object>(module, "Object");
  bind_part<Light>(module, "Light");
  nb::class_<Info>{module, "Info"}.def("fields", fields_of);

  const auto start_describing = [](const Shared<Scene>& scene) {
    return Job::start([scene](const Monitor&) { return describe(*scene.pointer); });
  };
  nb::class_<Shared<Scene>>{module, "Scene"}
      .def("parts", parts_of)
      .def("describe", start_describing)
      .def("frame_numbers", [](const Shared<Scene>& scene) { return frame_numbers(scene.pointer->settings); });
  module.def("make_scene", make_scene, "settings"_a, "camera"_a, "environment"_a.none(), "materials"_a, "objects"_a,
             "lights"_a, "options"_a);
  module.def("load", start_loading, "file"_a, "options"_a);
}

}  // namespace sfumato::python
