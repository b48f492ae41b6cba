#include "sfumato/scene_source.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

#include "base/allowance.hpp"
#include "io/file.hpp"
#include "io/scene_file/convert.hpp"
#include "io/scene_file/override.hpp"
#include "io/scene_file/read_scene.hpp"
#include "io/scene_file/toml_tree.hpp"
#include "io/scene_file/write_toml.hpp"

namespace sfumato {
namespace {

using scene_file::Contents;
using scene_file::Place;
using scene_file::Source;
using scene_file::Stamp;
using scene_file::Value;

/// The tree of a scene file with one object, which is the model.
Value tree_of_model(const std::filesystem::path& file) {
  const Place place{std::make_shared<const Source>(Source{file, "", true})};
  const auto word = [&](const char* key, const std::filesystem::path& text) {
    return Value{Value::Kind::kWord, key, text.string(), {}, place, place};
  };
  const std::vector<Value> keys{word("file", file), word("name", file.stem()), word("up_axis", "auto")};
  const Value object{Value::Kind::kTable, "object", "", keys, place, place};
  return {.items = {Value{Value::Kind::kList, "object", "", {object}, place, place}}, .place = place};
}

bool has_changed(const scene_file::AssetCache::value_type& entry) { return Stamp{entry.first} != entry.second.stamp; }

}  // namespace

struct SceneSource::State {
  /// Leaves the tree that it read in `tree`.
  Scene read(const std::vector<Override>& overrides, const WarningHandler& warn, Value& tree);

  std::filesystem::path file;
  Stamp stamp{file};
  std::optional<Value> parsed{};
  scene_file::AssetCache cache{};
};

Scene SceneSource::State::read(const std::vector<Override>& overrides, const WarningHandler& warn, Value& tree) {
  const bool is_model = extension_of(file) != ".toml";
  if (!parsed) {
    parsed = is_model ? tree_of_model(file)
                      : scene_file::parse_toml(std::make_shared<const Source>(Source{file, read_file(file)}));
  }
  tree = *parsed;
  for (const Override& change : overrides) scene_file::apply_override(change, tree);

  std::optional<UpAxis> up;
  scene_file::read(scene_file::Table{tree}.find_if(is_model, "up", "a scene file, whose objects have 'up_axis'"), up);
  if (up) {
    scene_file::apply_override({"up", "unset"}, tree);
    scene_file::apply_override({"object.0.up_axis", name_of(*up)}, tree);
  }

  scene_file::Table root{tree};
  Scene scene;
  scene_file::Assets assets{cache};
  scene_file::read_scene(root, scene, assets, warn);
  const int cores = usable_cores();
  tbb::task_arena{std::min(scene.settings.threads.value_or(cores), cores)}.execute([&] { assets.read_all(warn); });
  return scene;
}

SceneSource::SceneSource(const std::filesystem::path& file) : state_(std::make_unique<State>(State{file})) {}
SceneSource::SceneSource(SceneSource&&) noexcept = default;
SceneSource& SceneSource::operator=(SceneSource&&) noexcept = default;
SceneSource::~SceneSource() = default;

Scene SceneSource::load(const std::vector<Override>& overrides, const WarningHandler& warn) {
  Value tree;
  return state_->read(overrides, warn, tree);
}

std::string SceneSource::to_toml(const std::vector<Override>& overrides) {
  Value tree;
  state_->read(overrides, [](const Diagnostic&) {}, tree);
  return scene_file::write_toml(tree);
}

bool SceneSource::is_outdated() const {
  return Stamp{state_->file} != state_->stamp || std::ranges::any_of(state_->cache, has_changed);
}

SceneSource SceneSource::refreshed() const {
  SceneSource fresh{state_->file};
  for (const auto& entry : state_->cache) {
    const auto& [file, contents] = entry;
    if (!contents.is_named) continue;
    // A file that has gone is still watched: some programs remove a file before they write it again.
    const auto kept = fresh.state_->cache.emplace(file, has_changed(entry) ? Contents{Stamp{file}} : contents);
    kept.first->second.is_named = false;
  }
  return fresh;
}

Scene load(const std::filesystem::path& file, const std::vector<Override>& overrides, const WarningHandler& warn) {
  return SceneSource{file}.load(overrides, warn);
}

}  // namespace sfumato
