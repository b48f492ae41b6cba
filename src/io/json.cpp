#include "sfumato/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <locale>

namespace sfumato::json {
namespace {

bool is_utf8(const std::u8string& text) {
  const auto& decoder = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::mbstate_t state{};
  return decoder.length(state, text.data(), text.data() + text.size(), text.size()) == std::ssize(text);
}

std::string joined(const Members& members, std::string_view separator) {
  std::string text;
  for (const auto& [name, value] : members) {
    text += fmt::format("{}{}: {}", text.empty() ? "" : separator, string(name), value);
  }
  return text;
}

}  // namespace

std::string string(std::string_view text) {
  // Names in old models are bytes in any encoding. Escaped one by one, they still make valid JSON.
  const unsigned char last_plain = is_utf8({text.begin(), text.end()}) ? 0xff : 0x7f;
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c < ' ' || c > last_plain ? fmt::format("\\u{:04x}", c) : std::string(1, static_cast<char>(c));
  }
  return quoted + '"';
}

std::string number(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::format("{:.7g}", *value) : "null";
}

std::string array(const std::vector<std::string>& items) { return fmt::format("[{}]", fmt::join(items, ", ")); }

std::string object(const Members& members) { return "{" + joined(members, ", ") + "}"; }

std::string document(const Members& members) { return "{\n  " + joined(members, ",\n  ") + "\n}\n"; }

}  // namespace sfumato::json
