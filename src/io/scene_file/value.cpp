#include "io/scene_file/value.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/parse.hpp"
#include "sfumato/load.hpp"
#include "util/suggest.hpp"

std::string sfumato::Value::text() const {
  if (kind == Kind::kFlag) return fmt::to_string(number != 0);
  return kind == Kind::kInteger || kind == Kind::kNumber ? fmt::to_string(number) : word;
}

namespace sfumato::scene_file {
namespace {

/// A longer line, as programs write, would fill the screen.
constexpr std::size_t kLongestLineShown = 400;

std::string describe(const Value& value) {
  if (value.kind == Value::Kind::kAsset) return value.asset->index() == 0 ? "a model" : "a picture";
  if (value.kind == Value::Kind::kList) return fmt::format("a list of {}", value.items.size());
  return value.kind == Value::Kind::kTable ? "a table" : fmt::format("'{}'", value.text());
}

}  // namespace

Location locate(const Place& place) {
  if (!place.source) return {};
  const Source& source = *place.source;
  if (source.is_override) return {source.name};

  std::string_view rest = source.text;
  if (rest.starts_with("\ufeff")) rest.remove_prefix(3);
  std::string_view line;
  for (int number = 0; number < place.line; ++number) line = take_line(rest);
  return {source.name, place.line, place.column, place.length,
          std::string{line.size() <= kLongestLineShown ? line : ""}};
}

void fail(const Place& place, std::string problem, std::string remedy) {
  const Diagnostic diagnostic{locate(place), std::move(problem), std::move(remedy)};
  if (!place.source || place.source->is_override) throw UsageError{diagnostic};
  throw Error{diagnostic};
}

void fail_as_not(const Value& value, std::string_view wanted, std::string remedy) {
  fail(value.place, fmt::format("'{}' must be {}, not {}", value.key, wanted, describe(value)), std::move(remedy));
}

Table::Table(const Value& table) : table_(table) {
  if (table.kind != Value::Kind::kTable) fail_as_not(table, "a table", "write it as [NAME], or as { key = value }");
  for (const Value& item : table.items) {
    entries_.push_back(&item);
    if (item.kind == Value::Kind::kUnset) cleared_.push_back(item.key);
  }
}

const Value* Table::find(std::string_view key) {
  if (std::ranges::find(known_, key) == known_.end()) known_.push_back(key);
  return entry(key);
}

const Value* Table::find_if(bool applies, std::string_view key, std::string_view owner) {
  if (applies) return find(key);
  if (has(key)) fail(entry(key)->key_place, fmt::format("'{}' does not apply to {}", key, owner), "remove it");
  std::erase_if(entries_, [&](const Value* unset) { return unset->key == key; });
  return nullptr;
}

void Table::allow_one_of(std::string_view first, std::string_view second) {
  const auto given = [&](std::string_view key) {
    return has(key) && entry(key)->text() != "false" ? entry(key) : nullptr;
  };
  const Value* a = given(first);
  const Value* b = given(second);
  if (a != nullptr) cleared_.push_back(second);
  if (b != nullptr) cleared_.push_back(first);
  if (a == nullptr || b == nullptr) return;
  if (a->is_override() == b->is_override()) {
    fail(b->key_place, fmt::format("'{}' and '{}' cannot both be given", first, second), "remove one of them");
  }
  const Value* displaced = a->is_override() ? b : a;
  displaced->is_displaced = true;
  std::erase(entries_, displaced);
}

void Table::refuse_as_misplaced(std::string_view key, std::string_view home) const {
  if (!has(key)) return;
  fail(entry(key)->key_place, fmt::format("'{}' is not a key of [{}]", key, table_.key),
       fmt::format("put it under [{}]", home));
}

void Table::refuse_unknown_keys() const {
  for (const Value* value : entries_) {
    if (std::ranges::find(known_, value->key) != known_.end()) continue;
    fail(value->key_place, fmt::format("unknown key '{}'", value->key),
         suggest_name(value->key, {known_.begin(), known_.end()}));
  }
}

const Value* Table::entry(std::string_view key) const {
  const auto found = std::ranges::find(entries_, key, &Value::key);
  return found == entries_.end() || (*found)->kind == Value::Kind::kUnset ? nullptr : *found;
}

}  // namespace sfumato::scene_file
