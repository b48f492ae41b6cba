#include "io/scene_file/convert.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>

#include "color/srgb.hpp"
#include "io/parse.hpp"
#include "io/scene_file/scene_tree.hpp"
#include "util/suggest.hpp"

namespace sfumato::scene_file {
namespace {

std::string to_word(const Value& value, std::string_view wanted) {
  if (value.text().empty()) fail_as_not(value, wanted, "give one, or remove the key");
  return value.text();
}

std::optional<double> number_in(const Value& value) {
  const bool is_number = value.kind == Value::Kind::kInteger || value.kind == Value::Kind::kNumber;
  return is_number ? value.number : parse_number(value.word);
}

Color from_hex(const Value& value) {
  const std::string_view digits = std::string_view{value.word}.substr(1);
  unsigned bits = 0;
  if (digits.size() != 6 || std::from_chars(digits.begin(), digits.end(), bits, 16).ptr != digits.end()) {
    fail_as_not(value, "a colour", "write six hexadecimal digits after the #, as in #ff8000");
  }
  const auto [red, green, blue] = unpack_rgb(bits);
  return Color{decode_srgb(red), decode_srgb(green), decode_srgb(blue)};
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
  const std::size_t slash = word.find('/');
  if (slash == std::string_view::npos) return to_number<double>(word);
  const auto above = to_number<double>(word.substr(0, slash));
  const auto below = to_number<double>(word.substr(slash + 1));
  if (!above || !below) return std::nullopt;
  return *above / *below;
}

double to_real(const Value& value, const Limits& limits) {
  const std::optional<double> number = number_in(value);
  if (!number) fail_as_not(value, "a number", "write it as in 2, 0.5 or 1e-3, with a point and no unit");
  if (!is_within(*number, limits)) {
    fail_as_not(value, requirement_for(*number, limits),
                std::isfinite(*number) ? "choose a value in that range" : "check what worked this value out");
  }
  return *number;
}

double to_whole(const Value& value, const Limits& limits) {
  const double number = to_real(value, limits);
  if (number != std::floor(number)) fail_as_not(value, "a whole number", "round it");
  return number;
}

std::size_t to_choice(const Value& value, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, value.text());
  if (found == choices.end()) fail_as_not(value, "one of its choices", suggest_name(value.text(), choices));
  return found - choices.begin();
}

std::vector<Value> to_items(const Value& value, std::string_view separators) {
  if (value.kind == Value::Kind::kList) return value.items;
  if (value.kind == Value::Kind::kTable) fail_as_not(value, "a list", "write it in square brackets");
  if (value.kind != Value::Kind::kWord) return {value};
  std::vector<Value> items;
  const std::string_view word = value.word;
  for (std::size_t start = 0; start <= word.size();) {
    const std::size_t end = std::min(word.find_first_of(separators, start), word.size());
    const std::string part{trimmed(word.substr(start, end - start))};
    items.push_back({value.kind, value.key, part, {}, value.place, value.key_place});
    start = end + 1;
  }
  return items;
}

std::vector<Value> to_parts(const Value& value, std::size_t count, const schema::Traits& traits) {
  using enum schema::ShortForm;
  const auto number = [](double given) { return Value{.kind = Value::Kind::kNumber, .number = given}; };
  std::vector<Value> parts = to_items(value, traits.separators);
  const schema::ShortForm form = traits.short_form;
  if (form == kLastOptional && parts.size() + 1 == count) parts.push_back(number(0));
  if (form == kOneForAll && parts.size() == 1) parts.resize(count, Value{parts.front()});
  if (form == kEndOnly && parts.size() == 1) parts.insert(parts.begin(), number(0));
  if (form == kSideName && parts.size() == 1 && !number_in(value)) {
    constexpr std::array<Double2, 5> kSides{{{0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}}};
    const auto [azimuth, elevation] = kSides[to_choice(value, {"front", "back", "left", "right", "top"})];
    parts = {number(azimuth), number(elevation)};
  }
  if (parts.size() != count) {
    const bool one_will_do = form == kOneForAll || form == kEndOnly;
    const char separator = value.kind == Value::Kind::kList ? ',' : traits.separators.front();
    fail_as_not(value, fmt::format("{}{} numbers", one_will_do ? "1 or " : "", count),
                fmt::format("put '{}' between them, and write decimals with a point", separator));
  }
  return parts;
}

bool names_a_file(const Value& value) {
  if (value.kind == Value::Kind::kAsset) return true;
  const std::string extension = std::filesystem::path{value.word}.extension().string();
  return extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0;
}

void convert(const Value& value, bool& into, const Row& /*row*/) {
  if (value.text() != "true" && value.text() != "false") {
    fail_as_not(value, "true or false", value.is_edit() ? "give a boolean" : "write it in lower case");
  }
  into = value.text() == "true";
}

void convert(const Value& value, std::string& into, const Row& /*row*/) { into = to_word(value, "a name"); }

void convert(const Value& value, std::filesystem::path& into, const Row& /*row*/) {
  std::string path = to_word(value, "a file's path");
  if (value.is_override()) {
    into = value.file = path;
    return;
  }
  // In double quotes, TOML takes the \t of "maps\tiles.png" for a tab.
  if (std::ranges::any_of(path, [](unsigned char c) { return c < ' '; })) {
    fail(value.place, "a backslash in this path was taken as an escape", kBackslashRemedy);
  }
  std::ranges::replace(path, '\\', '/');
  into = value.file = value.place.source->name.parent_path() / path;
}

void convert(const Value& value, Color& into, const Row& row) {
  if (value.word.starts_with('#')) {
    into = from_hex(value);
    return;
  }
  if (value.kind != Value::Kind::kList && !number_in(value) &&
      !parse_number(value.word.substr(0, value.word.find(',')))) {
    fail_as_not(value, "a colour", R"(write one number, [r, g, b] or "#rrggbb")");
  }
  convert<float, 3>(value, into, {.limits = row.limits, .traits = {.short_form = schema::ShortForm::kOneForAll}});
}

void convert(const Value& value, Size& into, const Row& row) {
  std::array<int, 2> sides{};
  convert(value, sides, row);
  into = {sides[0], sides[1]};
}

void convert(const Value& value, std::vector<double>& into, const Row& row) {
  into.clear();
  for (const Value& item : to_items(value)) into.push_back(to_real(item, row.limits));
}

}  // namespace sfumato::scene_file
