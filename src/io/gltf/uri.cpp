#include <array>
#include <cstdint>
#include <string_view>

#include "io/gltf/document.hpp"
#include "io/parse.hpp"

namespace sfumato::gltf {
namespace {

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

}  // namespace

std::string data_of(const Json& uri) {
  const std::string_view text = uri.text();
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) uri.fail("is a data URI with no comma before its data");
  const std::string_view data = text.substr(comma + 1);
  return text.substr(0, comma).ends_with(";base64") ? base64_decoded(data, uri) : percent_decoded(data);
}

}  // namespace sfumato::gltf
