#include "scene/ids.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "scene/choice.hpp"
#include "sfumato/names.hpp"

namespace sfumato {
namespace {

std::string name_of(const Object& object) {
  if (!object.name.empty()) return object.name;
  const Model* model = model_of(object);
  if (model == nullptr) return name_of(std::get<Shape>(object.geometry).type);
  return model->file.empty() ? "model" : model->file.stem().string();
}

}  // namespace

std::uint32_t count_ids(const Node& node) {
  return node.parts.empty() ? 0 : std::max<std::uint32_t>(node.instances.size(), 1);
}

std::vector<std::string> id_names(const Scene& scene) {
  std::vector<std::string> names{"sky"};
  std::unordered_map<std::string, int> uses{{"sky", 1}};
  const auto distinct = [&](const std::string& wanted) {
    std::string name = wanted;
    while (!uses.try_emplace(name, 1).second) name = fmt::format("{} #{}", wanted, ++uses[wanted]);
    return name;
  };

  for (const Object& object : scene.objects) {
    const std::string whole = distinct(name_of(object));
    const Model* model = model_of(object);
    if (model == nullptr) {
      names.push_back(whole);
      continue;
    }
    const bool is_one_piece = std::ranges::count_if(model->nodes, count_ids) == 1;
    for (const Node& node : model->nodes) {
      if (count_ids(node) == 0) continue;
      const std::string piece = is_one_piece ? whole : distinct(whole + "/" + (node.name.empty() ? "node" : node.name));
      if (node.instances.empty()) names.push_back(piece);
      for (std::size_t i = 0; i < node.instances.size(); ++i) names.push_back(fmt::format("{}[{}]", piece, i));
    }
  }
  return names;
}

}  // namespace sfumato
