#include "io/scene_file/toml_tree.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

namespace sfumato::scene_file {
namespace {

Place place_of(const toml::source_region& region, const std::shared_ptr<const Source>& source) {
  const auto& [line, column] = region.begin;
  const auto length = region.end.line == line ? region.end.column - column : 1;
  return {source, static_cast<int>(line), static_cast<int>(column), static_cast<int>(length)};
}

/// Numbers come back from their words bit for bit.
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
    for (const auto& [name, item] : *table) {
      value.items.push_back(convert(item, name.str(), place_of(name.source(), key_place.source)));
    }
  } else if (const auto* list = node.as_array()) {
    value.kind = Value::Kind::kList;
    for (const toml::node& item : *list) value.items.push_back(convert(item, key, key_place));
  } else {
    value.kind = Value::Kind::kWord;
    value.word = word_of(node, value.place);
  }
  return value;
}

}  // namespace

Value parse_toml(const std::shared_ptr<const Source>& source) {
  try {
    return convert(toml::parse(source->text), "", {source});
  } catch (const toml::parse_error& error) {
    const Place place = place_of(error.source(), source);
    const char* remedy = R"(TOML is UTF-8 text, with values such as 0.5, "box", [0, 1, 0] and { file = "oak.png" })";
    if (locate(place).text.find('\\') != std::string::npos) remedy = kBackslashRemedy;
    fail(place, std::string{error.description()}, remedy);
  }
}

}  // namespace sfumato::scene_file
