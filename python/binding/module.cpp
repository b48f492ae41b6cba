#include <nanobind/stl/map.h>

#include <mutex>

#include "job.hpp"
#include "sfumato/load.hpp"
#include "sfumato/names.hpp"

namespace sfumato::python {
namespace {

/// A Renderer that jobs take turns with, each under its own monitor.
class SharedRenderer {
 public:
  /// Tearing down uses the library's threads too, so it stays off Python's.
  ~SharedRenderer() {
    if (renderer_) std::thread{[&] { renderer_.reset(); }}.join();
  }

  Frame render(const std::shared_ptr<const Scene>& scene, int number, const LongRender& how, const Monitor& monitor) {
    const std::lock_guard lock{mutex_};
    monitor_ = monitor;
    if (!renderer_) {
      renderer_.emplace(*scene, Monitor{[this](double done) { return monitor_.on_progress(done); },
                                        [this](const Diagnostic& warning) { monitor_.on_warning(warning); },
                                        {},
                                        [this] { return monitor_.while_preparing(); }});
    } else if (scene != scene_) {
      renderer_->update(*scene);
    }
    scene_ = scene;
    return renderer_->render(number, how);
  }

 private:
  std::mutex mutex_;
  Monitor monitor_;
  std::shared_ptr<const Scene> scene_;
  std::optional<Renderer> renderer_;
};

struct RendererHandle {
  std::shared_ptr<SharedRenderer> pointer = std::make_shared<SharedRenderer>();
};

Job* start_rendering(const RendererHandle& renderer, const Shared<Scene>& scene, int number,
                     const nb::bytes& checkpoint) {
  const LongRender how{.checkpoint = to_string(checkpoint)};
  return Job::start([=](const Monitor& m) { return renderer.pointer->render(scene.pointer, number, how, m); });
}

/// The arguments of sfumato.Error and sfumato.SceneWarning.
auto fields_of(const Diagnostic& diagnostic, const std::string& severity) {
  std::string message = to_string(diagnostic, severity);
  if (diagnostic.where.file.empty()) message.erase(0, message.find(": ") + 2);  // Python shows the class instead
  return std::tuple{to_text(message), to_text(diagnostic.problem), to_text(diagnostic.remedy),
                    to_text(diagnostic.where.file), diagnostic.where.line};
}

void raise_in_python(const std::exception_ptr& fault, void* /*payload*/) {
  try {
    std::rethrow_exception(fault);
  } catch (const Interrupted&) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const Error& error) {
    const bool is_usage = dynamic_cast<const UsageError*>(&error) != nullptr;
    const nb::object type = nb::module_::import_("sfumato._errors").attr(is_usage ? "UsageError" : "Error");
    PyErr_SetObject(type.ptr(), nb::cast(fields_of(error.diagnostic(), "error")).ptr());
  }
}

void bind_job(nb::module_& module) {
  const auto warnings = [](Job& job) {
    std::vector<decltype(fields_of({}, ""))> all;
    for (const Diagnostic& warning : job.warnings()) all.push_back(fields_of(warning, "warning"));
    return all;
  };
  nb::class_<Job>{module, "Job"}
      .def("fileno", &Job::descriptor)
      .def("progress", &Job::progress)
      .def("stop", &Job::stop)
      .def("cancel", &Job::cancel)
      .def("join", &Job::join)
      .def("warnings", warnings)
      .def("result", &Job::result);
  module.def("end_threads", end_threads);
}

/// The docstring of a key.
std::string doc_of(const Option& key) {
  std::string doc = key.help;
  for (std::size_t i = 0; i < key.choices.size(); ++i) doc += (i == 0 ? " Choices: " : ", ") + key.choices[i];
  if (!key.choices.empty()) doc += ".";
  if (!key.only_for.empty()) doc += " Only for: " + key.only_for + ".";
  if (!key.excludes.empty()) doc += " It displaces `" + key.excludes + "`.";
  return key.default_value.empty() ? doc : doc + " Default: " + key.default_value + ".";
}

void bind_options(nb::module_& module) {
  nb::class_<Option>{module, "Option"}
      .def_ro("name", &Option::name)
      .def_ro("choices", &Option::choices)
      .def_ro("only_for", &Option::only_for)
      .def_ro("takes_texture", &Option::takes_texture)
      .def_prop_ro("type", [](const Option& key) { return name_of(key.type); })
      .def_prop_ro("is_attribute", [](const Option& key) { return !key.at_load && key.type != OptionType::kModel; })
      .def_prop_ro("doc", doc_of);
  module.def("options", [] { return options(); });
  module.def("keys_by_part", keys_by_part);
}

}  // namespace
}  // namespace sfumato::python

NB_MODULE(_core, module) {
  using namespace sfumato::python;
  nb::set_leak_warnings(false);  // a daemon thread may hold a scene when Python ends
  nb::register_exception_translator(raise_in_python);
  module.def("version", [] { return SFUMATO_VERSION; });
  bind_job(module);
  bind_options(module);
  bind_assets(module);
  bind_scene(module);
  bind_frame(module);
  nb::class_<RendererHandle>{module, "Renderer"}
      .def(nb::init<>())
      .def("render", start_rendering, "scene"_a, "number"_a, "checkpoint"_a);
}
