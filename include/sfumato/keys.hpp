// The parts of a scene by the scene file's keys, for editors and for other languages.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "sfumato/scene.hpp"

namespace sfumato {

/// What stands where a scene file would name a file. A Texture stands for the image of a material's key.
using Asset = std::variant<std::shared_ptr<const Model>, std::shared_ptr<const Bitmap>, Texture>;

/// A key and its value: a node of the tree that scene files, overrides and edits all become. Text gives only words,
/// lists and tables, and the key decides how a word is read. Programs may also give flags, numbers and assets.
struct Value {
  enum class Kind : std::uint8_t { kUnset, kFlag, kInteger, kNumber, kWord, kList, kTable, kAsset };

  /// The text of a scene file, or of one override.
  struct Source {
    std::filesystem::path name{};
    std::string text{};
    bool is_override = false;
  };

  /// A stretch of a source. What a program gave has no source.
  struct Place {
    std::shared_ptr<const Source> source{};
    int line = 0;
    int column = 0;
    int length = 0;
  };

  Kind kind = Kind::kTable;
  std::string key{};  ///< The items of a list have the list's key.
  std::string word{};
  std::vector<Value> items{};
  Place place{};
  Place key_place{};
  double number = 0;  ///< A flag is 0 or 1.
  std::shared_ptr<const Asset> asset{};

  // Reading a scene notes these two, for SceneSource::to_toml().
  mutable bool is_displaced = false;     ///< An override contradicts this key, and wins.
  mutable std::filesystem::path file{};  ///< The file that the word names, if it is a path.

  /// A word, a flag or a number as a scene file would write it.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_edit() const { return place.source == nullptr; }
  [[nodiscard]] bool is_override() const { return is_edit() || place.source->is_override; }
};

/// A table of every key that the part has. A part is Settings, which are `[image]` and `[render]` together, or a
/// Camera, an Environment, a Material, an Object or a Light.
template <class Part>
Value keys_of(const Part& part);

/// The part with the keys of the table `changes` set. They are checked as overrides are, and displace those that they
/// contradict. Kind::kUnset brings back the default. Throws Error.
template <class Part>
Part edited(Part part, const Value& changes);

/// As `edited`, by the names of those options() that are not Option::at_load.
Scene with_options(Scene scene, const Value& changes);

}  // namespace sfumato
