#pragma once

#include <filesystem>
#include <limits>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "io/parse.hpp"
#include "sfumato/error.hpp"

namespace sfumato {

/// Whether it is such as "1.#QNAN", "-1.#IND00" or "1.#INF", which is how Microsoft's C library long printed these.
constexpr bool is_windows_nan(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  return word.starts_with("1.#");
}

/// A text file in memory. Any view into it can say where it is, so readers need not count lines.
class Text {
 public:
  /// Drops a byte-order mark.
  Text(std::string_view bytes, std::filesystem::path file);

  [[nodiscard]] std::string_view all() const { return all_; }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// The line and the column of a view into all(), in a time that does not grow with the text. Thread-safe.
  [[nodiscard]] Location locate(std::string_view part) const;

  template <class T>
  [[nodiscard]] T number(std::string_view word) const {
    if (const auto value = to_number<T>(word)) return *value;
    if (std::is_floating_point_v<T> && is_windows_nan(word)) return std::numeric_limits<T>::quiet_NaN();
    throw not_a_number(word, locate(word));
  }

 private:
  [[nodiscard]] int ends_between(std::size_t start, std::size_t stop) const;

  std::string_view all_;
  std::filesystem::path file_;
  mutable std::once_flag counted_;
  mutable std::vector<int> ends_before_block_;  ///< How many lines end before each block of the text.
};

/// Strips the zeros, or the Ctrl-Z of DOS, that some programs end a text with.
std::string_view without_padding(std::string_view bytes);

/// The next word of an OBJ or MTL statement; empty at its end or at a comment. Skips the backslash that joins lines.
inline std::string_view take_argument(std::string_view& statement) {
  std::string_view word = take_word(statement);
  while (word == "\\") word = take_word(statement);
  if (const auto comment = std::ranges::find(word, '#'); comment != word.end() && !is_windows_nan(word)) {
    word = {word.begin(), comment};
    statement = {word.end(), word.end()};
  }
  if (word.ends_with('\\')) word.remove_suffix(1);
  return word;
}

/// The next line of an OBJ or MTL file, with those that a backslash joins to it.
std::string_view take_statement(std::string_view& text);

/// The rest of a statement as one name, without quotes. It may hold spaces, and '#' as in 3ds Max's "Material #25".
std::string_view as_name(std::string_view rest);

}  // namespace sfumato
