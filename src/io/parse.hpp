// What the readers of pictures and meshes share for taking bytes apart.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "sfumato/error.hpp"

namespace sfumato {

/// The remedy for a file that is damaged.
inline constexpr const char* kCopyAgain = "copy or export it again";

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Takes the next word off `text`. It is empty if there is none.
constexpr std::string_view take_word(std::string_view& text) {
  const auto start = std::ranges::find_if_not(text, is_space);
  const auto end = std::find_if(start, text.end(), is_space);
  text = {end, text.end()};
  return {start, end};
}

/// Takes the next line off `text`, and drops its end: LF, CRLF or CR.
constexpr std::string_view take_line(std::string_view& text) {
  const std::string_view line{text.begin(), std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; })};
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

constexpr bool holds_at(std::string_view bytes, std::size_t at, std::string_view part) {
  return at <= bytes.size() && bytes.substr(at).starts_with(part);
}

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

/// Counts the characters of UTF-8 text, in which every byte but a character's first is 10xxxxxx.
int characters_in(std::string_view text);

/// The red, green and blue of 0xrrggbb, from 0 to 1 and still in sRGB. Higher bits are passed over.
std::array<float, 3> unpack_rgb(std::uint32_t bits);

/// Decodes a URI's %XX escapes. A `%` that two hexadecimal digits do not follow stands for itself.
std::string percent_decoded(std::string_view text);

/// The number that the whole of `word` spells, in any locale. A real that T has no room for is 0 or infinite.
template <class T>
std::optional<T> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), value);
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    if (fault == std::errc::result_out_of_range) return std::optional<T>{to_number<long double>(word)};
  }
  if (fault != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

Error not_a_number(std::string_view word, const Location& where);

/// The value that is stored at `bytes`, which need not be aligned.
template <class T>
T load(const void* bytes, std::endian order = std::endian::native) {
  std::array<char, sizeof(T)> copy{};
  std::copy_n(static_cast<const char*>(bytes), sizeof(T), copy.begin());
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<T>(copy);
}

/// Throws for an empty file, and for the pointer that Git LFS leaves in place of a large one.
void require_content(std::string_view bytes, const std::filesystem::path& file);

/// The error for a file that is shorter than its header says.
Error cut_off(const std::filesystem::path& file, std::size_t expected_size, std::size_t actual_size);

}  // namespace sfumato
