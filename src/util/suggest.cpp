#include "util/suggest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace sfumato {
namespace {

constexpr std::size_t kMostChoicesListed = 24;

/// Levenshtein's distance, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto fold = [](unsigned char c) { return std::tolower(c); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (fold(letter) == fold(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggest_name(std::string_view name, const std::vector<std::string>& known) {
  if (known.empty()) return "there are none to choose from";
  const auto nearest = std::ranges::min_element(known, {}, [&](const auto& k) { return edit_distance(name, k); });
  std::string remedy = fmt::format("did you mean '{}'?", *nearest);
  if (known.size() > 1 && known.size() <= kMostChoicesListed) {
    remedy += fmt::format(" The choices are {}.", fmt::join(known, ", "));
  }
  return remedy;
}

}  // namespace sfumato
