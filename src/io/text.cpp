#include "io/text.hpp"

#include <utility>

#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr std::size_t kBlock = 1024;
constexpr std::size_t kLongestShown = 160;

}  // namespace

Text::Text(std::string_view bytes, std::filesystem::path file)
    : all_(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0)), file_(std::move(file)) {}

int Text::ends_between(std::size_t start, std::size_t stop) const {
  int count = 0;
  for (std::size_t i = start; i < stop; ++i) {
    if (all_[i] == '\n' || (all_[i] == '\r' && !all_.substr(i).starts_with("\r\n"))) ++count;
  }
  return count;
}

Location Text::locate(std::string_view part) const {
  std::call_once(counted_, [&] {
    ends_before_block_.push_back(0);
    for (std::size_t stop = kBlock; stop <= all_.size(); stop += kBlock) {
      ends_before_block_.push_back(ends_before_block_.back() + ends_between(stop - kBlock, stop));
    }
  });
  std::size_t offset = std::min<std::size_t>(part.data() - all_.data(), all_.size());
  if (offset == all_.size()) {  // the end of the text is on its last line
    if (all_.ends_with('\n')) --offset;
    if (all_.substr(0, offset).ends_with('\r')) --offset;
  }
  const int number = 1 + ends_before_block_[offset / kBlock] + ends_between(offset - offset % kBlock, offset);

  const std::size_t look_back = std::min(offset, kLongestShown + 1);
  std::string_view before = all_.substr(offset - look_back, look_back);
  before.remove_prefix(before.find_last_of("\r\n") + 1);
  std::string_view rest = all_.substr(offset - before.size(), kLongestShown + 1);
  const std::string_view line = take_line(rest);
  if (line.size() > kLongestShown) return {file_, number};
  return {file_, number, characters_in(before) + 1, characters_in(part.substr(0, line.size() - before.size())),
          std::string{line}};
}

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
