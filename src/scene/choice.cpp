#include "scene/choice.hpp"

#include <algorithm>
#include <charconv>

namespace sfumato {

const Model* model_of(const Object& object) {
  const auto* model = std::get_if<std::shared_ptr<const Model>>(&object.geometry);
  return model == nullptr ? nullptr : model->get();
}

std::optional<int> find_choice(const std::string& wanted, const std::vector<std::string>& names) {
  if (const auto named = std::ranges::find(names, wanted); named != names.end()) return named - names.begin();
  unsigned number = 0;
  const char* end = wanted.data() + wanted.size();
  const auto [stop, fault] = std::from_chars(wanted.data(), end, number);
  if (fault != std::errc{} || stop != end || number >= names.size()) return std::nullopt;
  return number;
}

const Clip* chosen_clip(const Settings& settings, const Object& object) {
  const std::vector<Clip>& clips = model_of(object)->clips;
  if (clips.empty()) return nullptr;
  const std::optional<std::string>& wanted = object.clip ? object.clip : settings.clip;
  return &clips[wanted ? find_choice(*wanted, names_of(clips)).value_or(0) : 0];
}

std::optional<int> chosen_variant(const Settings& settings, const Model& model) {
  return settings.variant ? find_choice(*settings.variant, model.variants) : std::nullopt;
}

std::vector<ModelCamera> model_cameras(const Scene& scene) {
  std::vector<ModelCamera> cameras;
  for (const Object& object : scene.objects) {
    const Model* model = model_of(object);
    for (int i = 0; model != nullptr && i < std::ssize(model->nodes); ++i) {
      const Node& node = model->nodes[i];
      if (node.camera) cameras.push_back({node.name, *node.camera, &object, i});
    }
  }
  return cameras;
}

std::optional<ModelCamera> chosen_camera(const Scene& scene) {
  const std::vector<ModelCamera> cameras = model_cameras(scene);
  if (cameras.empty()) return std::nullopt;
  return cameras[scene.settings.camera ? find_choice(*scene.settings.camera, names_of(cameras)).value_or(0) : 0];
}

}  // namespace sfumato
