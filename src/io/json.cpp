#include "sfumato/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <cmath>

namespace sfumato::json {
namespace {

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
  const unsigned char last_plain = simdjson::validate_utf8(text.data(), text.size()) ? 0xff : 0x7f;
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
