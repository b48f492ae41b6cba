#include "io/gltf/uri.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>

namespace sfumato::gltf {
namespace {

/// A `%` that two hexadecimal digits do not follow stands for itself.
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

std::string base64_decoded(std::string_view text, const Json& uri) {
  static constexpr auto kValues = [] {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (int i = 0; i < 64; ++i) values[static_cast<unsigned char>(kDigits[i])] = i;
    return values;
  }();
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const unsigned char digit : text) {
    if (digit == '=' || digit == '\n' || digit == '\r') continue;
    if (kValues[digit] < 0) uri.fail("is not valid base64");
    bits = bits << 6 | kValues[digit];
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      bytes += static_cast<char>(bits >> bit_count);
    }
  }
  return bytes;
}

/// One letter before a colon is a Windows drive, and no scheme.
bool is_remote(std::string_view uri) {
  const std::size_t end = uri.find_first_of(":/\\");
  return uri.starts_with("//") || (end != std::string_view::npos && end > 1 && uri.substr(end).starts_with(":/"));
}

}  // namespace

std::optional<std::filesystem::path> file_of(const Json& uri, const std::filesystem::path& folder) {
  if (uri.text().starts_with("data:")) return std::nullopt;
  if (is_remote(uri.text())) {
    uri.fail(fmt::format("is the address '{}', and a model may not fetch anything", uri.text()),
             "save that file beside the model, and give its relative path");
  }
  std::string written{uri.text()};
  std::ranges::replace(written, '\\', '/');
  const std::filesystem::path decoded = folder / percent_decoded(written);

  // Some exporters do not encode, so that "50%25.png" may be the file's very name.
  std::error_code ignored;
  return !exists(decoded, ignored) && exists(folder / written, ignored) ? folder / written : decoded;
}

std::string data_of(const Json& uri) {
  const std::string_view text = uri.text();
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) uri.fail("is a data URI with no comma before its data");
  const std::string_view data = text.substr(comma + 1);
  return text.substr(0, comma).ends_with(";base64") ? base64_decoded(data, uri) : percent_decoded(data);
}

}  // namespace sfumato::gltf
