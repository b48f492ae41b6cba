#include "scene/schema/ranges.hpp"

#include <fmt/format.h>

#include <cmath>

namespace sfumato {

std::string to_string(const Limits& limits) {
  const auto& [least, most, excludes_least] = limits;
  if (std::isinf(most)) {
    return std::isinf(least) ? "" : fmt::format("{} {}", excludes_least ? "above" : "at least", least);
  }
  if (excludes_least) return fmt::format("above {} and at most {}", least, most);
  return fmt::format("from {} to {}", least, most);
}

std::string requirement_for(double number, const Limits& limits) {
  if (!std::isfinite(number)) return "a finite number";
  if (number < limits.least || number > limits.most || number == limits.least) return to_string(limits);
  return std::abs(number) > kLargest ? fmt::format("no larger than {:g}", kLargest)
                                     : fmt::format("at least {:g}", kSmallest);
}

}  // namespace sfumato
