#include "help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace sfumato::cli {
namespace {

constexpr std::size_t kMargin = 28;
constexpr std::size_t kPageWidth = 100;

}  // namespace

std::string help_for(const Option& option) {
  std::string help = option.help;
  if (option.type == OptionType::kChoices) help += fmt::format(" Any of {}.", fmt::join(option.choices, ", "));
  if (!option.default_value.empty()) help += fmt::format(" Default: {}.", option.default_value);
  return help;
}

std::string help_entry(std::string_view term, std::string_view description) {
  std::string entry;
  std::string line = fmt::format("  {} ", term);
  const auto break_line = [&] {
    entry += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    line.clear();
  };
  if (line.size() >= kMargin) break_line();
  std::istringstream words{std::string{description}};
  for (std::string word; words >> word;) {
    if (line.size() + 1 + word.size() > kPageWidth) break_line();
    line = fmt::format("{:{}} {}", line, kMargin - 1, word);
  }
  break_line();
  return entry;
}

}  // namespace sfumato::cli
