#include "io/mesh/text.hpp"

#include <fmt/format.h>

#include <utility>

namespace sfumato {

Text::Text(std::string_view bytes, std::filesystem::path file) : all_(bytes), file_(std::move(file)) {
  if (all_.starts_with("\xef\xbb\xbf")) all_.remove_prefix(3);
}

Location Text::locate(std::string_view part) const {
  constexpr std::size_t kLongestShown = 160;
  std::string_view rest = all_;
  std::string_view line = take_line(rest);
  int number = 1;
  for (; !rest.empty() && rest.data() <= part.data(); ++number) line = take_line(rest);
  if (line.size() > kLongestShown) return {file_, number};
  return {file_, number, static_cast<int>(part.data() - line.data()) + 1, static_cast<int>(part.size()),
          std::string{line}};
}

Error Text::not_a_number(std::string_view word) const {
  if (word.empty())
    return Error{{locate(word), "a number is missing", "if the file is cut off, copy or export it again"}};
  const bool has_comma = word.find(',') != std::string_view::npos;
  return Error{{locate(word), fmt::format("'{:.40}' is not a number that can stand here", word),
                has_comma ? "export it with decimal points, and no commas" : "correct it, or export the file again"}};
}

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view take_statement(std::string_view& text) {
  std::string_view line = trimmed(take_line(text));
  const char* start = line.data();
  if (line.starts_with('#')) return line;  // a comment may end in the backslash of a folder's name
  while (line.ends_with('\\') && !text.empty()) line = trimmed(take_line(text));
  return {start, line.data() + line.size()};
}

std::string_view as_name(std::string_view rest) {
  const std::string_view name = trimmed(rest.substr(0, rest.find(" # ")));
  const bool quoted = name.size() >= 2 && name.starts_with('"') && name.ends_with('"');
  return quoted ? name.substr(1, name.size() - 2) : name;
}

}  // namespace sfumato
