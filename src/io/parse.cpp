#include "io/parse.hpp"

#include <fmt/format.h>

namespace sfumato {

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

int characters_in(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; }));
}

std::array<float, 3> unpack_rgb(std::uint32_t bits) {
  const auto channel = [&](int shift) { return static_cast<float>((bits >> shift) & 0xff) / 255; };
  return {channel(16), channel(8), channel(0)};
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    std::uint8_t code = 0;
    const bool escape =
        text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    bytes += escape ? static_cast<char>(code) : text[i];
    if (escape) i += 2;
  }
  return bytes;
}

Error not_a_number(std::string_view word, const Location& where) {
  if (word.empty()) return Error{{where, "a number is missing", "if the file is cut off, copy or export it again"}};
  const bool has_comma = word.find(',') != std::string_view::npos;
  return Error{{where, fmt::format("'{:.40}' is not a number that can stand here", word),
                has_comma ? "export it with decimal points, and no commas" : "correct it, or export the file again"}};
}

void require_content(std::string_view bytes, const std::filesystem::path& file) {
  if (bytes.empty()) throw Error{{{file}, "the file is empty", kCopyAgain}};
  if (bytes.starts_with("version https://git-lfs")) {
    throw Error{{{file}, "this is a Git LFS pointer, not the file itself", "run 'git lfs pull' in its repository"}};
  }
}

Error cut_off(const std::filesystem::path& file, std::size_t expected_size, std::size_t actual_size) {
  return Error{
      {{file},
       fmt::format("the file is cut off: it should have at least {} bytes, and has {}", expected_size, actual_size),
       kCopyAgain}};
}

}  // namespace sfumato
