// The tree that a scene file and its overrides are both turned into.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sfumato/error.hpp"
#include "sfumato/keys.hpp"

namespace sfumato::scene_file {

/// A scene file, one override, or one side of an edit: the keys that a part had, or the changes to them.
struct Source {
  std::filesystem::path name{};
  std::string text{};
  bool is_override = false;
  bool is_edit = false;  ///< Edits come in any order, so what keys need of each other waits until the render.
};

struct Place {
  std::shared_ptr<const Source> source{};
  int line = 0;
  int column = 0;
  int length = 0;
};

/// Numbers, flags and strings are all words, as they are on a command line. The key decides how a word is read.
struct Value {
  enum class Kind : std::uint8_t { kWord, kList, kTable, kAsset };

  Kind kind = Kind::kTable;
  std::string key{};  ///< The items of a list have the list's.
  std::string word{};
  std::vector<Value> items{};
  Place place{};
  Place key_place{};
  std::shared_ptr<const Asset> asset{};

  // Noted as the tree is read, for write_toml().
  mutable bool is_displaced = false;     ///< By an override that contradicts it.
  mutable std::filesystem::path file{};  ///< What the word names, if it is a path.

  [[nodiscard]] bool is_override() const { return place.source->is_override; }
  [[nodiscard]] bool is_edit() const { return place.source->is_edit; }
  /// Whether the part had it before an edit. It is not checked again, and is dropped if it no longer applies.
  [[nodiscard]] bool is_carried() const { return is_edit() && !is_override(); }
};

/// Whether the value is an asset of this type.
template <class T>
bool take_asset(const Value& value, T& into) {
  const T* held = std::get_if<T>(value.asset.get());
  if (held != nullptr) into = *held;
  return held != nullptr;
}

Location locate(const Place& place);

/// Throws UsageError if the place is in an override, and otherwise Error.
[[noreturn]] void fail(const Place& place, std::string problem, std::string remedy);

/// Fails because the value is not `wanted`, such as "a number".
[[noreturn]] void fail_as_not(const Value& value, std::string_view wanted, std::string remedy);

/// Hands out the values of a table, and afterward refuses any that were not asked for.
class Table {
 public:
  explicit Table(const Value& table);

  /// Null if there is none. The key must outlive the table.
  const Value* find(std::string_view key);

  /// As find() where the key `applies`; elsewhere it is a fault to give the key to `owner`, such as "a sphere".
  const Value* find_if(bool applies, std::string_view key, std::string_view owner);

  /// Fails if both keys are given, unless just one is an override: then the other is dropped. A flag that is
  /// false contradicts nothing.
  void allow_one_of(std::string_view first, std::string_view second);

  void refuse_unknown_keys() const;

 private:
  [[nodiscard]] const Value* entry(std::string_view key) const;

  std::vector<const Value*> entries_;
  std::vector<std::string_view> known_;
};

}  // namespace sfumato::scene_file
