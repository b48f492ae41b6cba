#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sfumato {

/// The numbers that a value may take. Infinity and NaN are never among them.
struct Limits {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  bool excludes_least = false;
};

/// In words, such as "from 0 to 1"; empty if any number will do.
std::string to_string(const Limits& limits);

enum class OptionType : std::uint8_t {
  kFlag,
  kInteger,
  kNumber,
  kPair,
  kColor,
  kChoice,
  kChoices,
  kName,
  kPath,
  kVector,   ///< X, Y and Z.
  kNumbers,  ///< Any other list of numbers.
  kImage,
  kModel,
  kKeyframes,
};

/// Describes one key of the scene file. A key that has a `group` is also an option of the command line.
struct Option {
  std::string name{};   ///< With `_` between words. An Override may use it as its key.
  std::string table{};  ///< The scene file's table that has an option; empty if it only sets other keys.
  std::string group{};  ///< The heading that it is listed under.
  OptionType type = OptionType::kName;
  std::string form{};                  ///< How a value is written, such as "WxH".
  std::vector<std::string> choices{};  ///< In the order of the enumeration that they name.
  Limits limits{};                     ///< The range of each number in the value.
  std::string default_value{};         ///< A value, or words for what happens without one.
  std::string help{};
  std::string excludes{};  ///< A key that contradicts this one.
  std::string only_for{};  ///< The kinds of light or object that have this key, if not all do.
  bool takes_texture = false;
  bool at_load = false;  ///< It governs how files are read, and a Scene does not keep it.
  bool repeats = false;  ///< Each use adds a value, where a later use of any other option replaces the earlier.
};

/// Every option, group by group.
const std::vector<Option>& options();

/// Null if no option has this name.
const Option* find_option(std::string_view name);

/// The keys of "Settings", "Camera", "Environment", "Material", "Object" and "Light". "Placement" has those that the
/// camera, objects and lights share.
std::map<std::string, std::vector<Option>> keys_by_part();

/// The option as a command line has it, such as "--f-stop".
std::string flag_of(const Option& option);

/// A remedy for a misspelt flag: the nearest of those that a command has.
std::string suggest_flag(const std::string& flag, const std::vector<std::string>& known);

}  // namespace sfumato
