#include "sfumato/load.hpp"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <system_error>
#include <utility>

#include "io/file.hpp"
#include "io/scene_file/convert.hpp"
#include "io/scene_file/material.hpp"
#include "io/scene_file/override.hpp"
#include "io/scene_file/read_scene.hpp"
#include "io/scene_file/toml_tree.hpp"

namespace sfumato {
namespace {

using scene_file::Place;
using scene_file::Source;
using scene_file::Value;

/// The tree of a scene file with one object, which is the model.
Value tree_of_model(const std::filesystem::path& file) {
  const Place place{std::make_shared<const Source>(Source{file, "", true})};
  const auto word = [&](const char* key, const std::filesystem::path& text) {
    return Value{Value::Kind::kWord, key, text.string(), {}, place, place};
  };
  const Value object{Value::Kind::kTable, "object", "", {word("file", file), word("name", file.stem())}, place, place};
  return {.items = {Value{Value::Kind::kList, "object", "", {object}, place, place}}, .place = place};
}

/// Hangs the model from a node that turns `up` to +Y, so that the object's own placing keys apply to it upright.
std::shared_ptr<const Model> turned_upright(const std::shared_ptr<const Model>& model, UpAxis up) {
  if (up == UpAxis::kY) return model;
  constexpr Matrix kZToY{{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
  constexpr Matrix kXToY{{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}}};

  Model turned = *model;
  turned.up = UpAxis::kY;
  for (Node& node : turned.nodes) node.parent = node.parent.value_or(-1) + 1;
  for (Skin& skin : turned.skins) {
    for (int& joint : skin.joints) ++joint;
  }
  for (Clip& clip : turned.clips) {
    for (Channel& channel : clip.channels) ++channel.node;
  }
  turned.nodes.insert(turned.nodes.begin(), Node{.matrix = up == UpAxis::kZ ? kZToY : kXToY});
  return std::make_shared<const Model>(std::move(turned));
}

std::vector<const Bitmap*> bitmaps_in(const Scene& scene, const std::set<const Model*>& models) {
  std::vector<const Bitmap*> bitmaps;
  const auto gather = [&](const Material& material) {
    std::ranges::copy(scene_file::bitmaps_of(material), std::back_inserter(bitmaps));
  };
  for (const auto& [name, material] : scene.materials) gather(material);
  for (const Model* model : models) std::ranges::for_each(model->materials, gather);
  if (scene.environment) bitmaps.push_back(scene.environment->map.get());
  std::erase(bitmaps, nullptr);
  return bitmaps;
}

/// A bitmap does not record its file, so it is known by its texels.
bool holds_one_of(const std::filesystem::path& file, const std::vector<const Bitmap*>& bitmaps) {
  if (bitmaps.empty()) return false;
  try {
    const Bitmap held = read_bitmap(file);
    return std::ranges::any_of(bitmaps,
                               [&](const Bitmap* b) { return b->size == held.size && b->texels == held.texels; });
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Scene load(const std::filesystem::path& file, const std::vector<Override>& overrides, const WarningHandler& warn) {
  const bool is_model = extension_of(file) != ".toml";
  Value tree = is_model ? tree_of_model(file)
                        : scene_file::parse_toml(std::make_shared<const Source>(Source{file, read_file(file)}));
  for (const Override& change : overrides) scene_file::apply_override(change, tree);

  scene_file::Table root{tree};
  std::optional<UpAxis> up;
  scene_file::read(root.find_if(is_model, "up", "a scene file, whose objects have 'rotate'"), up);
  Scene scene;
  scene_file::Assets assets;
  scene_file::read_scene(root, scene, assets, warn);

  const int cores = tbb::info::default_concurrency();
  tbb::task_arena{std::min(scene.settings.threads.value_or(cores), cores)}.execute([&] { assets.read_all(warn); });
  if (is_model && !scene.objects.empty()) {
    auto* model = std::get_if<std::shared_ptr<const Model>>(&scene.objects.front().geometry);
    if (model != nullptr) *model = turned_upright(*model, up.value_or((*model)->up));
  }
  return scene;
}

bool is_made_from(const Scene& scene, const std::filesystem::path& file) {
  std::error_code missing;
  if (!std::filesystem::exists(file, missing)) return false;
  const auto is_file = [&](const std::filesystem::path& path) {
    return std::filesystem::equivalent(path, file, missing);
  };

  std::set<const Model*> models;
  for (const Object& object : scene.objects) {
    if (const auto* model = std::get_if<std::shared_ptr<const Model>>(&object.geometry)) models.insert(model->get());
  }
  return is_file(scene.settings.mask.value_or("")) || std::ranges::any_of(models, is_file, &Model::file) ||
         holds_one_of(file, bitmaps_in(scene, models));
}

}  // namespace sfumato
