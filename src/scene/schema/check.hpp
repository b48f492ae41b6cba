// The checks that validate() is made of, and their messages.
#pragma once

#include <cmath>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "scene/schema/ranges.hpp"
#include "sfumato/error.hpp"
#include "sfumato/material.hpp"
#include "sfumato/optics.hpp"

namespace sfumato {

/// Checks the values of one part of a scene, and throws an Error that names it.
class Check {
 public:
  /// `owner` is such as "object 'ball'", or empty.
  explicit Check(std::string owner, std::filesystem::path file = {})
      : owner_(std::move(owner)), file_(std::move(file)) {}

  void that(bool holds, std::string_view problem, std::string_view remedy) const {
    if (!holds) fail(problem, remedy);
  }

  /// Checks a number, or any nest of optionals and arrays of them.
  template <class T>
  void value(std::string_view name, const T& given, const Limits& limits = kAnyNumber) const {
    if constexpr (std::is_arithmetic_v<T>) {
      if (!is_within(static_cast<double>(given), limits)) out_of_range(name, static_cast<double>(given), limits);
    } else if constexpr (std::ranges::range<T>) {
      for (const auto& part : given) value(name, part, limits);
    } else if (given) {
      value(name, *given, limits);
    }
  }

  /// `index` must be an index into a list of `count` items.
  void index(std::string_view name, std::optional<int> index, std::size_t count) const {
    value(name, index, {0, static_cast<double>(count) - 1});
  }

  /// Checks each key of a struct of the schema against its range, and then applies the struct's rules.
  template <class Struct>
  void fields(const Struct& part) const;

  void bitmap(std::string_view name, const Bitmap* bitmap) const;
  /// The product of the two is the light that is given off, and must be in range too.
  void light(const Color& color, float strength) const;
  void lamp(const Lamp& lamp) const;
  void material(const Material& material) const;

  [[noreturn]] void unknown(std::string_view kind, const std::string& name, std::vector<std::string> known) const;
  [[noreturn]] void fail(std::string_view problem, std::string_view remedy) const;

 private:
  [[noreturn]] void out_of_range(std::string_view name, double given, const Limits& limits) const;

  std::string owner_;
  std::filesystem::path file_;
};

}  // namespace sfumato
