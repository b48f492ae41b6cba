#include "sfumato/input_files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <system_error>

#include "io/model/udim.hpp"
#include "io/scene_file/named_file.hpp"
#include "io/scene_file/read_part.hpp"
#include "io/scene_file/scene_tree.hpp"
#include "scene/animation/timeline.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

std::optional<std::pair<std::uint64_t, std::uint64_t>> inode_of(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return {{status.st_dev, status.st_ino}};
}

/// Empty if there is no such folder.
std::string in_real_folder(const fs::path& file) {
  std::error_code missing;
  const fs::path folder = fs::canonical(fs::absolute(file, missing).parent_path(), missing);
  return missing ? "" : (folder / file.filename()).string();
}

std::optional<double> time_limit_in(const Value& tree) {
  const auto render = std::ranges::find(tree.items, "render", &Value::key);
  if (render == tree.items.end()) return std::nullopt;
  scene_file::AssetCache cache;
  scene_file::Assets assets{cache};
  Settings settings;
  read_part(scene_file::Table{*render}, settings, assets);
  return seconds_for_all_frames(settings);
}

}  // namespace

void InputFiles::add(const fs::path& input, const std::vector<Override>& overrides, const LoadControl& control) {
  add_place(input);
  StopCondition stop{.carry_on = control.carry_on, .file = input};
  std::set<scene_file::FileName> names;
  scene_file::Folders allowed;
  try {
    Value tree = scene_file::tree_of(input);
    const auto gather = [&] {
      names.merge(scene_file::file_names_in(tree));
      allowed = scene_file::allowed_folders(tree);
    };
    // A file that an override displaces is still one that the scene file names.
    gather();
    for (const Override& change : overrides) {
      scene_file::apply_override(change, tree);
      gather();
    }
    if (control.obeys_time) stop.seconds = time_limit_in(tree);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): load() meets the same fault, and reports it
  }
  run_stoppable(stop, [&] {
    for (const scene_file::FileName& name : names) {
      scene_file::NamedFile{name, allowed}.for_each_place([&](const fs::path& place) { add_place(place); });
    }
  });
}

void InputFiles::add_place(const fs::path& place) {
  if (const auto inode = inode_of(place)) existing_.insert(*inode);
  if (std::string path = in_real_folder(place); !path.empty()) paths_.insert(std::move(path));
}

bool InputFiles::contains(const fs::path& file) const {
  if (const auto inode = inode_of(file); inode && existing_.contains(*inode)) return true;
  const std::string path = in_real_folder(file);
  for (std::size_t at = 0; at < path.size(); ++at) {
    if (tile_at(path, at) && paths_.contains(std::string{path}.replace(at, kTileDigits, kTileMark))) return true;
  }
  return paths_.contains(path);
}

}  // namespace sfumato
