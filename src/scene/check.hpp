// The words in which a scene is refused.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "sfumato/error.hpp"
#include "sfumato/material.hpp"
#include "sfumato/optics.hpp"

namespace sfumato {

/// The numbers that a value may be. Never NaN or infinity.
struct Range {
  double low = -std::numeric_limits<float>::max();
  double high = std::numeric_limits<float>::max();
  bool includes_low = true;

  [[nodiscard]] bool holds(double value) const { return (includes_low ? value >= low : value > low) && value <= high; }
};

inline constexpr Range kFinite{};
inline constexpr Range kNotNegative{.low = 0};
inline constexpr Range kPositive{.low = 0, .includes_low = false};
inline constexpr Range kZeroToOne{0, 1};

/// Checks the values of one thing, and throws an Error that names it.
class Check {
 public:
  /// `owner` is such as "object 'ball'", or empty.
  explicit Check(std::string owner, std::filesystem::path file = {})
      : owner_(std::move(owner)), file_(std::move(file)) {}

  void that(bool holds, std::string_view problem, std::string_view remedy) const {
    if (!holds) fail(problem, remedy);
  }

  /// A number, or any nest of optionals and arrays of them.
  template <class T>
  void value(std::string_view name, const T& given, const Range& range = kFinite) const {
    if constexpr (std::is_arithmetic_v<T>) {
      if (!range.holds(static_cast<double>(given))) out_of_range(name, static_cast<double>(given), range);
    } else if constexpr (std::ranges::range<T>) {
      for (const auto& part : given) value(name, part, range);
    } else if (given) {
      value(name, *given, range);
    }
  }

  /// `index` must be a place among `count` things.
  void index(std::string_view name, std::optional<int> index, std::size_t count) const {
    value(name, index, {0, static_cast<double>(count) - 1});
  }

  void bitmap(std::string_view name, const Bitmap* bitmap) const;
  void lamp(const Lamp& lamp) const;
  void material(const Material& material) const;

  [[noreturn]] void unknown(std::string_view kind, const std::string& name, std::vector<std::string> known) const;
  [[noreturn]] void fail(std::string_view problem, std::string_view remedy) const;

 private:
  [[noreturn]] void out_of_range(std::string_view name, double given, const Range& range) const;

  std::string owner_;
  std::filesystem::path file_;
};

}  // namespace sfumato
