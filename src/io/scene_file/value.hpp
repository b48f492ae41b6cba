// Looking up keys in the tree of Values, and reporting faults at their place.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "sfumato/error.hpp"
#include "sfumato/keys.hpp"

namespace sfumato::scene_file {

using Place = Value::Place;
using Source = Value::Source;

/// Copies the value to `into` if it is an asset of that type, and returns whether it is.
template <class T>
bool take_asset(const Value& value, T& into) {
  const T* held = std::get_if<T>(value.asset.get());
  if (held != nullptr) into = *held;
  return held != nullptr;
}

Location locate(const Place& place);

/// Throws UsageError if the place is in an override or an edit, and otherwise Error.
[[noreturn]] void fail(const Place& place, std::string problem, std::string remedy);

/// Fails because the value is not `wanted`, such as "a number".
[[noreturn]] void fail_as_not(const Value& value, std::string_view wanted, std::string remedy);

/// Hands out the values of a table, and afterward refuses any that were not asked for.
class Table {
 public:
  explicit Table(const Value& table);

  [[nodiscard]] const Place& place() const { return table_.place; }
  /// The place of a key's value, or of the table if it has no such key.
  [[nodiscard]] const Place& place_of(std::string_view key) const { return has(key) ? entry(key)->place : place(); }
  [[nodiscard]] bool is_edit() const { return table_.is_edit(); }
  [[nodiscard]] bool has(std::string_view key) const { return entry(key) != nullptr; }

  /// Whether the key goes back to its default, because it is given as unset or another key displaces it.
  [[nodiscard]] bool clears(std::string_view key) const { return !has(key) && std::ranges::count(cleared_, key) > 0; }

  /// Whether keys that belong under `[name]` may be here. An edit takes those of all tables.
  [[nodiscard]] bool may_hold(std::string_view name) const { return name.empty() || is_edit() || name == table_.key; }

  /// Marks the key as known, and returns its value or null. The key must outlive the table.
  const Value* find(std::string_view key);

  /// As find() where the key `applies`; elsewhere it is a fault to give the key to `owner`, such as "a sphere".
  const Value* find_if(bool applies, std::string_view key, std::string_view owner);

  /// Fails if both keys are given, unless just one is an override: then the other is dropped. The key that is left
  /// clears the other. A flag that is false contradicts nothing.
  void allow_one_of(std::string_view first, std::string_view second);

  /// Fails if the key is given, and says that it belongs under `[home]`.
  void refuse_as_misplaced(std::string_view key, std::string_view home) const;
  void refuse_unknown_keys() const;

 private:
  [[nodiscard]] const Value* entry(std::string_view key) const;

  const Value& table_;
  std::vector<const Value*> entries_;
  std::vector<std::string_view> cleared_;
  std::vector<std::string_view> known_;
};

}  // namespace sfumato::scene_file
