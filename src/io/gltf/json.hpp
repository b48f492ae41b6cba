#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sfumato/error.hpp"

namespace sfumato::gltf {

inline constexpr std::string_view kExportAgain = "the file is damaged or breaks the glTF standard: export it again";

struct JsonValue;

/// A place in a JSON file, which may hold nothing. Asking it for a kind of value that it does not hold throws an
/// Error with its path, such as `meshes[2].primitives[0].mode`. A `fallback` stands in only where it holds nothing.
class Json {
 public:
  explicit Json(const JsonValue* value, std::string_view missing_key = {}) : value_(value), missing_key_(missing_key) {}

  explicit operator bool() const { return missing_key_.empty(); }
  Json operator[](std::string_view key) const;
  [[nodiscard]] Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

  /// The entries of a list. What is absent has none.
  [[nodiscard]] std::vector<Json> items() const;
  /// This entry's index in its list.
  [[nodiscard]] std::size_t position() const;
  /// The entry of `list` that this index refers to.
  [[nodiscard]] Json in(const Json& list) const;
  /// The same, for a list at the top of the file.
  [[nodiscard]] Json in(std::string_view list) const { return in(root()[list]); }
  /// The same, but an absent index refers to an absent entry.
  [[nodiscard]] Json maybe_in(std::string_view list) const { return *this ? in(list) : *this; }

  /// Always within the range of a float.
  [[nodiscard]] double number() const;
  [[nodiscard]] double number(double fallback) const { return *this ? number() : fallback; }
  /// A whole number from 0 to 2^48, so that sums and small multiples cannot overflow.
  [[nodiscard]] std::size_t whole() const;
  [[nodiscard]] std::size_t whole(std::size_t fallback) const { return *this ? whole() : fallback; }
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string_view text(std::string_view fallback) const { return *this ? text() : fallback; }
  [[nodiscard]] bool is_true() const;
  [[nodiscard]] bool is_object() const;

  template <class T, std::size_t N>
  [[nodiscard]] std::array<T, N> numbers(std::array<T, N> fallback) const {
    if (!*this) return fallback;
    for (const Json& item : exactly(N)) fallback[item.position()] = static_cast<T>(item.number());
    return fallback;
  }
  /// The entries of a list that must have `count` of them.
  [[nodiscard]] std::vector<Json> exactly(std::size_t count) const;

  /// Equal for places that hold the same keys and numbers.
  [[nodiscard]] std::string signature() const;

  [[nodiscard]] Diagnostic diagnose(std::string_view problem, std::string_view remedy = kExportAgain) const;
  [[noreturn]] void fail(std::string_view problem, std::string_view remedy = kExportAgain) const;

 private:
  [[nodiscard]] Json root() const;
  [[nodiscard]] std::string path() const;
  template <class T>
  const T& as(std::string_view kind) const;

  const JsonValue* value_;  ///< If a key is missing, the object that lacks it.
  std::string_view missing_key_;
};

/// Owns what each Json points to.
class JsonFile {
 public:
  JsonFile(std::string_view text, const std::filesystem::path& file);
  JsonFile(const JsonFile&) = delete;
  JsonFile& operator=(const JsonFile&) = delete;
  ~JsonFile();

  [[nodiscard]] Json root() const;
  /// Whether the text was not UTF-8, so that its bytes past ASCII were escaped as in a URI.
  [[nodiscard]] bool was_escaped() const;

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

/// The entries of a glTF list that the scene uses, numbered in order of first use.
class UsedEntries {
 public:
  /// An absent entry gets a number too, and stands for the default.
  int number_of(const Json& entry) {
    const std::size_t key = entry ? entry.position() + 1 : 0;
    const auto [found, is_new] = numbers_.try_emplace(key, static_cast<int>(entries_.size()));
    if (is_new) entries_.push_back(entry);
    return found->second;
  }
  [[nodiscard]] const std::vector<Json>& entries() const { return entries_; }

 private:
  std::map<std::size_t, int> numbers_;
  std::vector<Json> entries_;
};

}  // namespace sfumato::gltf
