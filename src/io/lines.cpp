#include "io/lines.hpp"

#include <algorithm>

#include "io/parse.hpp"

namespace sfumato {
namespace {

constexpr std::size_t kBlock = 1024;
constexpr std::size_t kLongestShown = 160;

}  // namespace

int Lines::ends_between(std::size_t start, std::size_t stop) const {
  int count = 0;
  for (std::size_t i = start; i < stop; ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && !text_.substr(i).starts_with("\r\n"))) ++count;
  }
  return count;
}

Location Lines::locate(std::string_view part, const std::filesystem::path& file) const {
  std::call_once(counted_, [&] {
    ends_before_block_.push_back(0);
    for (std::size_t stop = kBlock; stop <= text_.size(); stop += kBlock) {
      ends_before_block_.push_back(ends_before_block_.back() + ends_between(stop - kBlock, stop));
    }
  });
  std::size_t offset = std::min<std::size_t>(part.data() - text_.data(), text_.size());
  if (offset == text_.size()) {  // the end of the text is on its last line
    if (text_.ends_with('\n')) --offset;
    if (text_.substr(0, offset).ends_with('\r')) --offset;
  }
  const int number = 1 + ends_before_block_[offset / kBlock] + ends_between(offset - offset % kBlock, offset);

  const std::size_t reach = std::min(offset, kLongestShown + 1);
  std::string_view before = text_.substr(offset - reach, reach);
  before.remove_prefix(before.find_last_of("\r\n") + 1);
  std::string_view rest = text_.substr(offset - before.size(), kLongestShown + 1);
  const std::string_view line = take_line(rest);
  if (line.size() > kLongestShown) return {file, number};
  return {file, number, characters_in(before) + 1, characters_in(part.substr(0, line.size() - before.size())),
          std::string{line}};
}

}  // namespace sfumato
