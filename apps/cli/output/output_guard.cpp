#include "cli/output/output_guard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "sfumato/output.hpp"

namespace sfumato::cli {
namespace {

namespace fs = std::filesystem;

fs::path without_links(const fs::path& file) {
  std::error_code fault;
  const fs::path real = fs::weakly_canonical(fs::absolute(file), fault);
  return fault ? file : real;
}

/// Whether anything has this name, even a link that leads nowhere.
bool has_entry(const fs::path& file) {
  std::error_code missing;
  return fs::exists(fs::symlink_status(file, missing));
}

std::string nth_suffix(std::string_view word, int n) {
  return n == 1 ? fmt::format("-{}", word) : fmt::format("-{}-{}", word, n);
}

}  // namespace

fs::path with_suffix(fs::path file, std::string_view suffix) {
  return file.replace_filename(fmt::format("{}{}{}", file.stem().string(), suffix, file.extension().string()));
}

void OutputGuard::claim(const fs::path& file) {
  if (inputs_.contains(file)) {
    throw UsageError{
        {{file}, "this output would replace an input, or a file that an input names", "choose another name"}};
  }
  if (!claimed_.insert(without_links(file)).second) {
    throw UsageError{{{file}, "two outputs would be written to this file", "give each its own name"}};
  }
}

const char* OutputGuard::objection_to(const fs::path& file) const {
  if (inputs_.contains(file)) return "an input names this file";
  if (claimed_.contains(without_links(file))) return "another output has this name";
  return has_entry(file) && !is_own_output(file) ? "this file is not marked as Sfumato's" : nullptr;
}

std::string OutputGuard::claim_with_suffix(const FilesWith& files_with, const WarningHandler& warn) {
  const auto is_taken = [&](const fs::path& file) { return objection_to(file) != nullptr; };
  const std::vector<fs::path> wanted = files_with("");
  const auto obstacle = std::ranges::find_if(wanted, is_taken);
  std::string suffix;
  if (obstacle != wanted.end()) {
    for (int n = 1; suffix.empty() || std::ranges::any_of(files_with(suffix), is_taken); ++n) {
      suffix = nth_suffix("render", n);
    }
    const fs::path instead = files_with(suffix).at(obstacle - wanted.begin());
    warn({{*obstacle}, fmt::format("{}, so '{}' is written instead", objection_to(*obstacle), instead.string())});
  }
  for (const fs::path& file : files_with(suffix)) claimed_.insert(without_links(file));
  return suffix;
}

fs::path OutputGuard::unfinished_name(const fs::path& file) const {
  for (int n = 1;; ++n) {
    fs::path name = with_suffix(file, nth_suffix("unfinished", n));
    if (objection_to(name) == nullptr && (!has_entry(name) || is_unfinished_picture(name))) return name;
  }
}

}  // namespace sfumato::cli
