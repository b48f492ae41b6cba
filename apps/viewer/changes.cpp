#include "changes.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "sfumato/options.hpp"

namespace sfumato::viewer {
namespace {

constexpr auto kKeysBesideOptions = std::to_array<std::string_view>(
    {"camera.position", "camera.look_at", "camera.up", "camera.rotate", "camera.keys", "camera.spin",
     "camera.focus_distance", "camera.focus_on", "environment.color", "environment.strength", "environment.rotate"});

constexpr std::string_view kPlainInShells = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:";

bool may_change(const std::string& key) {
  const Option* option = find_option(key);
  return option != nullptr ? option->type != OptionType::kPath : std::ranges::count(kKeysBesideOptions, key) > 0;
}

std::string for_shell(const std::string& word) {
  if (word.find_first_not_of(kPlainInShells) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

Overrides parse_changes(const std::string& lines) {
  Overrides changes;
  std::istringstream stream{lines};
  for (std::string line; std::getline(stream, line);) {
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos || !may_change(line.substr(0, equals))) {
      throw UsageError{{{line}, "the page cannot change this", "edit the scene file"}};
    }
    changes.push_back({line.substr(0, equals), line.substr(equals + 1)});
  }
  return changes;
}

std::string render_command(const std::filesystem::path& input, const Overrides& overrides) {
  // Unlike flags, which have an order of their own, --set applies in the order given.
  std::string command = "sfumato render " + for_shell(std::filesystem::absolute(input).string());
  for (const Override& change : overrides) {
    const Option* option = find_option(change.key);
    const bool is_path =
        option != nullptr && option->type == OptionType::kPath && std::filesystem::exists(change.value);
    const std::string value = is_path ? std::filesystem::absolute(change.value).string() : change.value;
    command += " --set " + for_shell(change.key + "=" + value);
  }
  return command;
}

}  // namespace sfumato::viewer
