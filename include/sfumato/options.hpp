#pragma once

#include <cstdint>
#include <limits>
#include <string>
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
  kNumbers,  ///< More than two.
};

/// One setting, as the scene file, the command line and the reference page know it.
struct Option {
  std::string name{};   ///< With `_` between words. An Override may use it as its key.
  std::string table{};  ///< The scene file's table that has it as a key; empty if it is only a short way to set others.
  std::string group{};  ///< The heading that it is listed under.
  OptionType type = OptionType::kName;
  std::string form{};                  ///< How a value is written, such as "WxH".
  std::vector<std::string> choices{};  ///< In the order of the enumeration that they name.
  Limits limits{};                     ///< Of each number in the value.
  std::string default_value{};         ///< A value, or words for what happens without one.
  std::string help{};
};

/// Every option, group by group.
const std::vector<Option>& options();

/// The option as a command line has it, such as "--f-stop".
std::string flag_of(const Option& option);

/// A remedy for a misspelt flag: the nearest of those that a command has.
std::string suggest_flag(const std::string& flag, const std::vector<std::string>& known);

}  // namespace sfumato
