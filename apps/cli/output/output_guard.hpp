// Which files one run of the program may replace.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sfumato/input_files.hpp"

namespace sfumato::cli {

/// The file's name with `suffix` before the extension.
std::filesystem::path with_suffix(std::filesystem::path file, std::string_view suffix);

/// Keeps every output off the run's inputs, the files that those name, and the other outputs. An output that Sfumato
/// named also keeps off every file that Sfumato did not write.
class OutputGuard {
 public:
  /// The files of one output, with a suffix in their names.
  using FilesWith = std::function<std::vector<std::filesystem::path>(const std::string& suffix)>;

  explicit OutputGuard(InputFiles inputs = {}) : inputs_(std::move(inputs)) {}

  /// Reserves a name that the user gave. Throws UsageError if it is taken.
  void claim(const std::filesystem::path& file);

  /// For names that Sfumato chose. Returns the first of "", "-render", "-render-2" and so on with which all the files
  /// are free, and warns unless that is "".
  std::string claim_with_suffix(const FilesWith& files_with, const WarningHandler& warn = print_warning);

  /// A name beside `file` for its unfinished version. Only an earlier unfinished version can be there.
  [[nodiscard]] std::filesystem::path unfinished_name(const std::filesystem::path& file) const;

 private:
  /// Why Sfumato may not choose this name, or null.
  [[nodiscard]] const char* objection_to(const std::filesystem::path& file) const;

  InputFiles inputs_;
  std::set<std::filesystem::path> claimed_;
};

}  // namespace sfumato::cli
