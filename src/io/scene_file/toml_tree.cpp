#include <fmt/format.h>
#include <toml++/toml.h>

#include "io/scene_file/scene_tree.hpp"

namespace sfumato::scene_file {
namespace {

/// A word may be as long as a path. The bound keeps the search for the nearest name to a misspelt one short.
constexpr std::size_t kLongestWord = 4096;
/// Each item of a list holds a copy of the list's key for messages, cut to this length.
constexpr std::size_t kLongestListKey = 64;

Place place_of(const toml::source_region& region, const std::shared_ptr<const Source>& source) {
  const auto& [line, column] = region.begin;
  const auto length = region.end.line == line ? region.end.column - column : 1;
  return {source, static_cast<int>(line), static_cast<int>(column), static_cast<int>(length)};
}

/// A number is written with enough digits to be read back bit for bit.
std::string word_of(const toml::node& node, const Place& place) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
  if (const auto* whole = node.as_integer()) return fmt::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
  fail(place, "no key takes a date or a time of day", "write times in seconds, and names in quotes");
}

Value convert(const toml::node& node, std::string_view key, const Place& key_place) {
  Value value{.key = std::string{key}, .place = place_of(node.source(), key_place.source), .key_place = key_place};
  if (const auto* table = node.as_table()) {
    value.items.reserve(table->size());
    for (const auto& [name, item] : *table) {
      value.items.push_back(convert(item, name.str(), place_of(name.source(), key_place.source)));
    }
  } else if (const auto* list = node.as_array()) {
    value.kind = Value::Kind::kList;
    value.items.reserve(list->size());
    for (const toml::node& item : *list)
      value.items.push_back(convert(item, key.substr(0, kLongestListKey), key_place));
  } else {
    value.kind = Value::Kind::kWord;
    value.word = word_of(node, value.place);
  }
  if (std::max(key.size(), value.word.size()) > kLongestWord) {
    fail(key_place, fmt::format("this key or its value is over {} bytes long", kLongestWord), "shorten it");
  }
  return value;
}

const char* remedy_for(std::string_view problem, std::string_view line) {
  if (problem.find("utf-8") != std::string_view::npos) return "save the file again as UTF-8";
  if (line.find('\\') != std::string_view::npos) return kBackslashRemedy;
  return R"(TOML has values such as 0.5, true, "box", [0, 1, 0] and { file = "oak.png" })";
}

}  // namespace

Value parse_toml(const std::shared_ptr<const Source>& source) {
  check_toml(source);
  try {
    return convert(toml::parse(source->text), "", {source});
  } catch (const toml::parse_error& error) {
    const Place place = place_of(error.source(), source);
    fail(place, std::string{error.description()}, remedy_for(error.description(), locate(place).text));
  }
}

}  // namespace sfumato::scene_file
