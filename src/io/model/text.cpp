#include "io/model/text.hpp"

#include <utility>

#include "util/stop.hpp"

namespace sfumato {

Text::Text(std::string_view bytes, std::filesystem::path file)
    : all_(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0)),
      file_(std::move(file)),
      lines_(std::make_shared<const Lines>(all_)) {}

std::string_view without_padding(std::string_view bytes) {
  return bytes.substr(0, bytes.find_last_not_of(std::string_view{"\0\x1a", 2}) + 1);
}

std::string_view take_statement(std::string_view& text) {
  check_stop_in_loop();
  std::string_view line = trimmed(take_line(text));
  const char* start = line.data();
  if (line.starts_with('#')) return line;  // a comment may end in the backslash of a folder's name
  while (line.ends_with('\\') && !text.empty()) line = trimmed(take_line(text));
  return {start, line.data() + line.size()};
}

std::string_view as_name(std::string_view rest) {
  const std::string_view name = trimmed(rest.substr(0, std::min(rest.find(" # "), rest.find('\0'))));
  const bool quoted = name.size() >= 2 && name.starts_with('"') && name.ends_with('"');
  return quoted ? name.substr(1, name.size() - 2) : name;
}

}  // namespace sfumato
