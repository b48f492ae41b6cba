#include "sfumato/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace sfumato {
namespace {

std::string place(const Location& where) {
  if (where.file.empty()) return "";
  if (where.line == 0) return fmt::format("{}: ", where.file.string());
  if (where.column == 0) return fmt::format("{}:{}: ", where.file.string(), where.line);
  return fmt::format("{}:{}:{}: ", where.file.string(), where.line, where.column);
}

std::string excerpt(const Location& where) {
  if (where.text.empty()) return "";
  std::string lines = fmt::format("\n{:5} | {}", where.line, where.text);
  if (where.column > 0) {
    lines += fmt::format("\n      | {:{}}^{:~<{}}", "", where.column - 1, "", std::max(where.length - 1, 0));
  }
  return lines;
}

/// Masks control characters: names and lines from users' files must not reach a terminal as escape sequences.
std::string without_control_characters(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; }, ' ');
  return text;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic, const std::string& severity) {
  const auto& [where, problem, remedy] = diagnostic;
  const std::string help = remedy.empty() ? "" : "\nhelp: " + remedy;
  return without_control_characters(fmt::format("{}{}: {}{}{}", place(where), severity, problem, excerpt(where), help));
}

Error::Error(Diagnostic diagnostic)
    : std::runtime_error(to_string(diagnostic, "error")), diagnostic_(std::move(diagnostic)) {}

void print_warning(const Diagnostic& warning) { fmt::print(stderr, "{}\n", to_string(warning, "warning")); }

}  // namespace sfumato
