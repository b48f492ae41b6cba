#include "io/model_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <optional>
#include <utility>

#include "io/file.hpp"
#include "io/parse.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

constexpr int kMostSteps = 100;

/// Exporters also make folders such as "chair.fbm" and "chair_textures" for a model named "chair".
std::vector<std::string> texture_folders_of(const fs::path& model) {
  const std::string stem = lower_case(model.stem().string());
  return {"textures", "texture", "tex", "images", "maps", "materials", stem + ".fbm", stem + "_textures"};
}

/// Absolute, with no links, dots or final slash.
fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path / ".", ignored), ignored);
}

/// The steps from `folder` down to `path`, if that is inside it.
std::optional<fs::path> steps_below(const fs::path& folder, const fs::path& path) {
  const fs::path steps = path.lexically_relative(folder);
  return steps.empty() || *steps.begin() == ".." ? std::nullopt : std::optional{steps};
}

/// Whether a folder holds much that has nothing to do with a model that lies in it: the user's home and those above
/// it, and those such as /tmp that everyone shares.
bool is_common(const fs::path& folder) {
  const char* home = std::getenv("HOME");
  std::error_code ignored;
  return !folder.has_relative_path() || (home != nullptr && steps_below(folder, real_path(home))) ||
         (fs::status(folder, ignored).permissions() & fs::perms::sticky_bit) != fs::perms::none;
}

bool has_drive_letter(std::string_view path) { return path.substr(0, path.find('/')).ends_with(':'); }

/// One letter before a colon is a Windows drive, and no scheme.
bool is_address(std::string_view path) {
  const std::size_t end = path.find_first_of(":/");
  return path.starts_with("//") || (end != std::string_view::npos && end > 1 && path.substr(end).starts_with(":/"));
}

/// With slashes, and without the scheme of a `file:` URI.
std::string as_path(std::string_view name) {
  std::string path{name};
  std::ranges::replace(path, '\\', '/');
  if (const std::string scheme = lower_case(path.substr(0, 7)); scheme.starts_with("file:")) {
    path.erase(0, scheme == "file://" ? 7 : 5);
  }
  if (path.starts_with('/') && has_drive_letter(std::string_view{path}.substr(1))) path.erase(0, 1);
  return path;
}

/// Some exporters encode names and some do not, in any format; and Sketchfab renames .jpg files to .jpeg.
std::vector<fs::path> spellings_of(const std::string& path) {
  std::vector<fs::path> spellings;
  const auto add = [&](const fs::path& spelling) {
    const std::string& text = spelling.native();
    const bool is_possible = std::ranges::count(text, '/') < kMostSteps && text.find('\0') == std::string::npos;
    if (is_possible && std::ranges::count(spellings, spelling) == 0) spellings.push_back(spelling);
  };
  if (path.size() > 3 * PATH_MAX) return spellings;
  fs::path decoded = percent_decoded(path);
  add(decoded);
  add(path);
  if (extension_of(decoded) == ".jpg") add(decoded.replace_extension(".jpeg"));
  return spellings;
}

}  // namespace

ModelFiles::ModelFiles(fs::path model, const std::vector<fs::path>& allowed)
    : model_(std::move(model)),
      folder_(real_path(model_.parent_path())),
      folder_is_common_(is_common(folder_)),
      parent_is_common_(is_common(folder_.parent_path())),
      texture_folders_(texture_folders_of(model_)) {
  for (const fs::path& folder : allowed) {
    if (folder.empty()) continue;
    std::error_code ignored;
    allowed_.push_back(real_path(folder));
    allowed_.push_back(fs::absolute(folder, ignored).lexically_normal());  // a model may know it by a link
  }
}

bool ModelFiles::is_texture_folder(const fs::path& name) const {
  return std::ranges::count(texture_folders_, lower_case(name.string())) > 0;
}

bool ModelFiles::may_read(const fs::path& file) const {
  if (std::ranges::any_of(allowed_, [&](const fs::path& folder) { return steps_below(folder, file).has_value(); })) {
    return true;
  }
  if (const auto steps = steps_below(folder_, file)) {
    return !folder_is_common_ || !steps->has_parent_path() || is_texture_folder(*steps->begin());
  }
  const auto steps = steps_below(folder_.parent_path(), file);
  return steps && !parent_is_common_ && steps->has_parent_path() && is_texture_folder(*steps->begin());
}

/// Where a file may have gone when the model left the machine that it was made on.
std::vector<fs::path> ModelFiles::other_places(const fs::path& written, const fs::path& folder) const {
  const fs::path name = written.filename();
  std::vector<fs::path> places{folder / name, folder / written.parent_path().filename() / name};
  for (const fs::path& holder : {folder, folder.parent_path()}) {
    for (const std::string& textures : texture_folders_) places.push_back(holder / textures / name);
  }
  for (const fs::path& allowed : allowed_) places.push_back(allowed / name);
  return places;
}

fs::path ModelFiles::find(std::string_view name, const fs::path& referrer) const {
  std::vector<fs::path> guesses;
  return search(name, referrer, guesses);
}

std::vector<fs::path> ModelFiles::places_of(std::string_view name, const fs::path& referrer) const {
  std::vector<fs::path> guesses;
  try {
    search(name, referrer, guesses);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a file that is missing or refused has places too
  }
  for (fs::path& guess : guesses) guess = listings_.respelt(guess);
  return guesses;
}

fs::path ModelFiles::search(std::string_view name, const fs::path& referrer, std::vector<fs::path>& guesses) const {
  const fs::path folder = referrer == model_ ? folder_ : referrer.parent_path();
  const std::string path = as_path(name);
  const std::string shown = fmt::format("'{}'", name.substr(0, 300));
  Diagnostic fault{{referrer}, shown + " cannot be found", "put it beside this file"};
  const auto refuse = [&](std::string_view verb, const fs::path& file) {
    fault.problem = fmt::format("{} {} outside the folders that this model may read", shown, verb);
    fault.remedy = fmt::format("put it beside the model, or add --allow '{}'", file.parent_path().string());
  };

  // What is outside is not even looked for: the answer would tell a stranger what is on the disk.
  const auto usable = [&](const fs::path& guess) -> std::optional<fs::path> {
    guesses.push_back(guess);
    std::error_code missing;
    fs::path file = fs::canonical(may_read(guess) ? listings_.as_on_disk(guess) : "", missing);
    if (missing) return std::nullopt;
    if (!may_read(file)) {
      refuse("is a link that leads", file);
    } else if (!fs::is_regular_file(file, missing)) {
      fault.problem = shown + " is a folder, a device or a pipe";
    } else {
      return file;
    }
    return std::nullopt;
  };

  const std::vector<fs::path> spellings = spellings_of(path);
  if (is_address(path)) {
    fault.problem = shown + " is an address, and a model may not fetch anything";
    fault.remedy = "save that file beside the model";
  } else if (!has_drive_letter(path)) {
    for (const fs::path& written : spellings) {
      const fs::path guess = (folder / written).lexically_normal();
      if (!may_read(guess)) refuse("is", guess);
      if (const auto file = usable(guess)) return *file;
    }
  }
  for (const fs::path& written : spellings) {
    for (const fs::path& guess : other_places(written, folder)) {
      if (const auto file = usable(guess.lexically_normal())) return *file;
    }
  }
  throw Error{fault};
}

}  // namespace sfumato
