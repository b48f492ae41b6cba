#include "sfumato/scene_source.hpp"

#include <fmt/format.h>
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

Value tree_of_toml(const std::filesystem::path& file) {
  std::string text = read_file(file);
  return scene_file::parse_toml(std::make_shared<const Source>(Source{file, std::move(text)}));
}

/// The key `render.allow`, as a list; null if there is none.
Value* allow_list(Value& tree) {
  const auto render = std::ranges::find(tree.items, "render", &Value::key);
  if (render == tree.items.end()) return nullptr;
  const auto allow = std::ranges::find(render->items, "allow", &Value::key);
  if (allow == render->items.end()) return nullptr;
  if (allow->kind != Value::Kind::kList) {
    *allow = Value{Value::Kind::kList, allow->key, "", {*allow}, allow->place, allow->key_place};
  }
  return &*allow;
}

/// An override of `allow` adds to the folders, where others replace a value.
void apply_or_add(const Override& change, Value& tree) {
  const Value* before = scene_file::key_for(change) == "render.allow" ? allow_list(tree) : nullptr;
  const std::vector<Value> earlier = before != nullptr ? before->items : std::vector<Value>{};
  scene_file::apply_override(change, tree);
  if (Value* after = allow_list(tree)) after->items.insert(after->items.begin(), earlier.begin(), earlier.end());
}

scene_file::Folders allowed_folders(Value& tree) {
  scene_file::Folders folders;
  const Value* list = allow_list(tree);
  if (list == nullptr) return folders;
  for (const Value& item : list->items) {
    scene_file::read(&item, folders.emplace_back());
    if (std::error_code ignored; !std::filesystem::is_directory(folders.back(), ignored)) {
      scene_file::fail(item.place, fmt::format("there is no folder '{}'", folders.back().string()), "check the path");
    }
  }
  return folders;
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
    parsed = is_model ? tree_of_model(file) : tree_of_toml(file);
  }
  tree = *parsed;
  for (const Override& change : overrides) apply_or_add(change, tree);

  std::optional<UpAxis> up;
  scene_file::read(scene_file::Table{tree}.find_if(is_model, "up", "a scene file, whose objects have 'up_axis'"), up);
  if (up) {
    scene_file::apply_override({"up", "unset"}, tree);
    scene_file::apply_override({"object.0.up_axis", name_of(*up)}, tree);
  }

  scene_file::Assets assets{cache, allowed_folders(tree)};
  scene_file::Table root{tree};
  Scene scene;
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
