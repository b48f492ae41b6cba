#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sfumato/load.hpp"

namespace sfumato {

/// The files that no output may replace: some inputs, and every file that they name. A named file counts whether it is
/// used, unused, refused or missing.
class InputFiles {
 public:
  /// Adds any file. A scene file or a model is searched for names, and is not loaded. One that is damaged adds the
  /// names that can be made out, and is left for load() to report. `control` stops the search as it does load().
  void add(const std::filesystem::path& input, const std::vector<Override>& overrides = {},
           const LoadControl& control = {});

  /// Whether `file`, in a folder that existed when they were added, is one of them by any path or link.
  [[nodiscard]] bool contains(const std::filesystem::path& file) const;

 private:
  void add_place(const std::filesystem::path& place);

  std::set<std::pair<std::uint64_t, std::uint64_t>> existing_;  ///< By device and inode.
  std::set<std::string> paths_;                                 ///< With no links in their folders.
};

}  // namespace sfumato
