#include "sfumato/scene_source.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

#include "io/model/formats.hpp"
#include "io/scene_file/convert.hpp"
#include "io/scene_file/named_file.hpp"
#include "io/scene_file/read_part.hpp"
#include "io/scene_file/scene_tree.hpp"
#include "scene/animation/timeline.hpp"
#include "util/resources.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

using scene_file::FileName;
using scene_file::Stamp;

}  // namespace

struct SceneSource::State {
  /// A file that the scene names, with the versions that it and its sidecars had before they were read.
  struct Watch {
    [[nodiscard]] bool has_changed() const { return file.stamps() != stamps; }

    scene_file::NamedFile file;
    scene_file::Stamps stamps = file.stamps();
    bool is_named = false;  ///< Whether this version of the scene file names it.
  };

  /// Leaves the tree that it read in `tree`.
  Scene read(const std::vector<Override>& overrides, const WarningHandler& warn, Value& tree,
             const LoadControl& control = {});
  void watch_files_in(Value& tree);

  std::filesystem::path file;
  Stamp stamp{file};
  std::optional<Value> parsed{};
  scene_file::AssetCache cache{};
  bool is_watched = true;
  std::map<FileName, Watch> watches{};
};

void SceneSource::State::watch_files_in(Value& tree) {
  const scene_file::Folders allowed = scene_file::allowed_folders(tree);
  std::set<FileName> names = scene_file::file_names_in(tree);
  if (holds_whole_scene(file)) names.insert({file, true});
  for (const FileName& name : names) {
    auto watch = watches.find(name);
    if (watch == watches.end() || (name.is_model && watch->second.file.allowed() != allowed)) {
      watch = watches.insert_or_assign(name, Watch{{name, allowed}}).first;
    }
    watch->second.is_named = true;
  }
}

Scene SceneSource::State::read(const std::vector<Override>& overrides, const WarningHandler& warn, Value& tree,
                               const LoadControl& control) {
  const bool is_whole_scene = holds_whole_scene(file);
  const bool is_model = !scene_file::is_scene_file(file) && !is_whole_scene;
  if (!parsed) parsed = scene_file::tree_of(file);
  tree = *parsed;
  if (is_whole_scene) tree.items.clear();  // so that it holds only the overrides
  for (const Override& change : overrides) scene_file::apply_override(change, tree);
  if (is_watched) watch_files_in(tree);

  std::optional<UpAxis> up;
  scene_file::read(scene_file::Table{tree}.find_if(is_model, "up", "a scene file, whose objects have 'up_axis'"), up);
  if (up) {
    scene_file::apply_override({"up", "unset"}, tree);
    scene_file::apply_override({"object.0.up_axis", name_of(*up)}, tree);
  }

  scene_file::Assets assets{cache, scene_file::allowed_folders(tree)};
  scene_file::Table root{tree};
  Scene scene;
  scene_file::read_scene(root, scene, assets, warn);
  const int cores = usable_cores();
  const StopCondition stop{control.carry_on, control.obeys_time ? seconds_for_all_frames(scene.settings) : std::nullopt,
                           0, file};
  const auto read_files = [&] {
    if (!is_whole_scene) return assets.read_all(warn);
    // The overrides have given the limits on threads and time. Now they are read again, over the file's own scene.
    scene = read_whole_scene(file, warn, scene_file::allowed_folders(tree));
    scene_file::Assets of_overrides{cache, scene_file::allowed_folders(tree)};
    scene_file::read_scene(root, scene, of_overrides, [](const Diagnostic&) {});
    of_overrides.read_all(warn);
  };
  tbb::task_arena{std::min(scene.settings.threads.value_or(cores), cores)}.execute(
      [&] { run_stoppable(stop, read_files); });
  return scene;
}

SceneSource::SceneSource(const std::filesystem::path& file) : state_(std::make_unique<State>(State{file})) {}
SceneSource::SceneSource(SceneSource&&) noexcept = default;
SceneSource& SceneSource::operator=(SceneSource&&) noexcept = default;
SceneSource::~SceneSource() = default;

Scene SceneSource::load(const std::vector<Override>& overrides, const WarningHandler& warn,
                        const LoadControl& control) {
  Value tree;
  return state_->read(overrides, warn, tree, control);
}

std::string SceneSource::to_toml(const std::vector<Override>& overrides) {
  if (holds_whole_scene(state_->file)) {
    throw Error{{{state_->file}, "a scene file cannot refer to another whole scene", "give the changes as options"}};
  }
  Value tree;
  state_->read(overrides, [](const Diagnostic&) {}, tree);
  return scene_file::write_toml(tree);
}

bool SceneSource::is_outdated() const {
  return Stamp{state_->file} != state_->stamp ||
         std::ranges::any_of(state_->watches, [](const auto& entry) { return entry.second.has_changed(); });
}

SceneSource SceneSource::refreshed() const {
  SceneSource fresh{state_->file};
  for (const auto& [name, watch] : state_->watches) {
    const auto real = state_->cache.real_paths.find(name.path);
    if (!watch.is_named || real == state_->cache.real_paths.end() || watch.has_changed()) continue;
    fresh.state_->watches.emplace(name, watch).first->second.is_named = false;
    fresh.state_->cache.real_paths.insert(*real);
    fresh.state_->cache.contents.emplace(real->second, state_->cache.contents.at(real->second));
  }
  return fresh;
}

Scene load(const std::filesystem::path& file, const std::vector<Override>& overrides, const WarningHandler& warn,
           const LoadControl& control) {
  SceneSource source{file};
  source.state_->is_watched = false;  // which spares a search of each model for names
  return source.load(overrides, warn, control);
}

}  // namespace sfumato
