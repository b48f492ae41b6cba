#pragma once

#include <filesystem>
#include <mutex>
#include <string_view>
#include <vector>

#include "sfumato/error.hpp"

namespace sfumato {

/// Finds the line and the column of a place in a text, in a time that does not grow with the text. Thread-safe.
class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text) {}

  /// `part` is a view into the text.
  [[nodiscard]] Location locate(std::string_view part, const std::filesystem::path& file) const;

 private:
  [[nodiscard]] int ends_between(std::size_t start, std::size_t stop) const;

  std::string_view text_;
  mutable std::once_flag counted_;
  mutable std::vector<int> ends_before_block_;
};

}  // namespace sfumato
