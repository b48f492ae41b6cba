#include "io/mesh/companions.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <set>

#include "io/mesh/text.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

/// `folder / name`, spelled as on the disk if that differs only in case.
fs::path entry_in(const fs::path& folder, const fs::path& name) {
  std::error_code ignored;
  if (fs::exists(folder / name, ignored)) return folder / name;
  std::set<fs::path> matches;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder / ".", ignored}) {
    const fs::path found = entry.path().filename();
    if (lower_case(found.string()) == lower_case(name.string())) matches.insert(found);
  }
  return folder / (matches.empty() ? name : *matches.begin());
}

struct Reading {
  std::shared_ptr<const Bitmap> bitmap{};
  std::optional<Diagnostic> fault{};
};

}  // namespace

std::optional<fs::path> find_companion(const fs::path& referrer, std::string_view name) {
  std::string slashed{name};
  std::ranges::replace(slashed, '\\', '/');
  const fs::path written{slashed};
  const fs::path bare = written.filename();
  for (const fs::path& guess :
       {written, bare, written.parent_path().filename() / bare, "textures" / bare, "../textures" / bare}) {
    fs::path file = referrer.parent_path();
    for (const fs::path& step : guess) file = entry_in(file, step);
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) return file;
  }
  return std::nullopt;
}

void read_textures(Bitmaps& bitmaps, const fs::path& referrer, const WarningHandler& warn) {
  std::map<std::string, fs::path> files;
  std::map<fs::path, Reading> readings;
  for (const auto& [name, bitmap] : bitmaps) {
    if (bitmap) continue;
    if (const auto file = find_companion(referrer, name)) {
      readings[files[name] = *file] = {};
    } else {
      warn({{referrer},
            fmt::format("cannot find the texture '{}', so it is left out", name),
            "put it beside this file"});
    }
  }
  tbb::parallel_for_each(readings, [](std::pair<const fs::path, Reading>& entry) {
    try {
      entry.second.bitmap = std::make_shared<const Bitmap>(read_bitmap(entry.first));
    } catch (const Error& error) {
      entry.second.fault = error.diagnostic();
      entry.second.fault->problem += "; the texture is left out";
    }
  });
  for (const auto& [file, reading] : readings) {
    if (reading.fault) warn(*reading.fault);
  }
  for (const auto& [name, file] : files) bitmaps[name] = readings[file].bitmap;
}

}  // namespace sfumato
