#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "io/parse.hpp"
#include "io/scene_file/convert.hpp"
#include "io/scene_file/scene_tree.hpp"
#include "sfumato/options.hpp"
#include "util/suggest.hpp"

namespace sfumato::scene_file {
namespace {

/// Splits at the dots that are outside double quotes.
std::vector<std::string> steps_of(std::string_view key) {
  std::vector<std::string> steps(1);
  bool quoted = false;
  for (const char c : key) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == '.' && !quoted) {
      steps.emplace_back();
    } else {
      steps.back() += c;
    }
  }
  return steps;
}

/// Finds an item by its number or its `name`. The number after the last adds one.
Value& list_item(Value& list, const std::string& step, const Place& place) {
  if (const auto index = to_number<std::size_t>(step)) {
    if (*index > list.items.size()) {
      fail(place, fmt::format("there is no {} {}", list.key, step),
           fmt::format("they count from 0, and {} adds a new one", list.items.size()));
    }
    if (*index == list.items.size()) list.items.push_back({.key = list.key, .place = place, .key_place = place});
    return list.items[*index];
  }

  Value* named = nullptr;
  std::vector<std::string> names;
  for (Value& item : list.items) {
    const auto name = std::ranges::find(item.items, "name", &Value::key);
    if (name == item.items.end()) continue;
    names.push_back(name->word);
    if (name->word != step) continue;
    if (named != nullptr) fail(place, fmt::format("more than one {} is named '{}'", list.key, step), "give its number");
    named = &item;
  }
  if (named != nullptr) return *named;
  fail(place, fmt::format("no {} is named '{}'", list.key, step),
       names.empty() ? "give its number, counted from 0" : suggest_name(step, names));
}

Value& child(Value& parent, const std::string& step, const Place& place) {
  if (parent.kind == Value::Kind::kList) return list_item(parent, step, place);
  if (parent.kind == Value::Kind::kWord) {
    fail(place, fmt::format("'{}' has no part named '{}'", parent.key, step), "set it as a whole");
  }
  const auto found = std::ranges::find(parent.items, step, &Value::key);
  if (found != parent.items.end()) return *found;

  const bool is_list = parent.key.empty() ? step == "object" || step == "light" : step == "keys";
  const Value::Kind kind = is_list ? Value::Kind::kList : Value::Kind::kTable;
  return parent.items.emplace_back(Value{.kind = kind, .key = step, .place = place, .key_place = place});
}

Value value_of(const Override& change, const std::string& key, const Place& place) {
  Value value{.kind = Value::Kind::kWord, .word = change.value, .place = place, .key_place = place};
  const bool is_toml =
      change.value.find_first_of("[{\"'") == 0 && change.value.find_last_of("]}\"'") + 1 == change.value.size();
  if (is_toml) value = parse_toml(place.source).items.front();
  value.key = key;
  if (value.kind == Value::Kind::kList) {
    for (Value& item : value.items) item.key = key;
  }
  return value;
}

void unset(Value& parent, std::span<const std::string> steps, const Place& place) {
  const std::size_t count = parent.items.size();
  Value& item = child(parent, steps.front(), place);
  const bool was_missing = parent.items.size() > count;
  if (steps.size() > 1 && !was_missing) return unset(item, steps.subspan(1), place);
  parent.items.erase(parent.items.begin() + (&item - parent.items.data()));
}

}  // namespace

std::string key_for(const Override& change) {
  if (change.key == "environment") return "environment.file";
  if (change.key == "focus") return parse_number(change.value) ? "camera.focus_distance" : "camera.focus_on";
  const auto option = std::ranges::find(options(), flag_of({.name = change.key}), flag_of);
  return option == options().end() || option->table.empty() ? change.key : option->table + "." + option->name;
}

void apply_override(const Override& change, Value& root) {
  const std::string label = change.label.empty() ? change.key + "=" + change.value : change.label;
  const Place place{std::make_shared<const Source>(Source{label, "value = " + change.value, true})};
  const std::vector<std::string> steps = steps_of(key_for(change));
  if (steps.size() > kMostDepth) fail(place, "this key has too many parts", "write it as in object.0.position");
  if (change.value == "unset") return unset(root, steps, place);
  Value* target = &root;
  for (const std::string& step : steps) target = &child(*target, step, place);
  Value value = value_of(change, target->key, place);
  const Option* option = find_option(steps.back());
  const bool was_given = target->place.source != place.source;
  if (was_given && option != nullptr && option->repeats && steps.front() == option->table) {
    Value all{Value::Kind::kList, target->key, "", {}, place, place};
    for (const Value* given : {target, &value}) std::ranges::copy(as_list(*given), std::back_inserter(all.items));
    value = std::move(all);
  }
  *target = std::move(value);
}

}  // namespace sfumato::scene_file
