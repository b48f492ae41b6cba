// The parts of a scene, by their keys, and the snapshot of them all that a render takes.
#include <algorithm>

#include "job.hpp"
#include "sfumato/info.hpp"
#include "sfumato/load.hpp"
#include "sfumato/names.hpp"

namespace sfumato::python {
namespace {

Entries to_entries(const nb::dict& keys);

Entry::Data to_data(nb::handle value) {
  if (value.is_none()) return {};
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (nb::isinstance<nb::bytes>(value)) return to_string(nb::borrow<nb::bytes>(value));
  if (nb::isinstance<nb::dict>(value)) return Entry::Table{to_entries(nb::borrow<nb::dict>(value))};
  if (nb::isinstance<Picture>(value)) return nb::cast<Picture>(value).asset;
  if (nb::isinstance<Shared<Model>>(value)) return Asset{nb::cast<Shared<Model>>(value).pointer};
  if (nb::isinstance<nb::int_>(value)) return nb::cast<std::int64_t>(value);
  if (!nb::isinstance<nb::list>(value)) return nb::cast<double>(value);
  Entry::List list;
  for (const nb::handle item : value) list.items.push_back({.data = to_data(item)});
  return list;
}

Entries to_entries(const nb::dict& keys) {
  Entries entries;
  for (const auto [key, value] : keys) entries.push_back({to_string(nb::cast<nb::bytes>(key)), to_data(value)});
  return entries;
}

struct ToPython {
  nb::object operator()(const auto& number) const { return nb::cast(number); }
  nb::object operator()(std::monostate) const { return nb::none(); }
  nb::object operator()(const std::string& word) const { return to_text(word); }

  nb::object operator()(const Asset& asset) const {
    const auto* model = std::get_if<std::shared_ptr<const Model>>(&asset);
    return model != nullptr ? nb::cast(Shared<Model>{*model}) : nb::cast(Picture{asset});
  }

  nb::object operator()(const Entry::List& list) const {
    nb::list items;
    for (const Entry& item : list.items) items.append(std::visit(*this, item.data));
    return nb::tuple{items};
  }

  nb::dict operator()(const Entries& entries) const {
    nb::dict table;
    for (const auto& [key, data] : entries) table[key.c_str()] = std::visit<nb::object>(*this, data);
    return table;
  }
  nb::object operator()(const Entry::Table& table) const { return (*this)(table.entries); }
};

template <class Part>
nb::class_<Part> bind_part(nb::module_& module, const char* name) {
  const auto edit = [](Part& part, const nb::dict& changes) { part = edited(part, to_entries(changes)); };
  nb::class_<Part> type{module, name};
  type.def(nb::init<>())
      .def("keys", [](const Part& part) { return ToPython{}(keys_of(part)); })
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
  return share(with_options(std::move(scene), to_entries(options)));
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
