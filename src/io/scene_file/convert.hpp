// From the values of the tree to the types of a Scene. Each function fails with what it wanted.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/scene_file/value.hpp"
#include "scene/schema/ranges.hpp"
#include "sfumato/names.hpp"
#include "sfumato/types.hpp"

namespace sfumato::scene_file {

/// A decimal number, or a fraction such as 1/50.
std::optional<double> parse_number(std::string_view word);

double to_real(const Value& value, const Limits& limits);
double to_whole(const Value& value, const Limits& limits);
std::size_t to_choice(const Value& value, const std::vector<std::string>& choices);

/// The items of a list, or the parts of a word between any of the separators.
std::vector<Value> to_items(const Value& value, std::string_view separators = ",");

/// Exactly `count` items. With kOneForAll, a single item stands for each of them.
enum class Count : std::uint8_t { kExact, kOneForAll };
std::vector<Value> to_parts(const Value& value, std::size_t count, Count rule, std::string_view separators);

void convert(const Value& value, bool& into, const Limits& limits);
void convert(const Value& value, std::string& into, const Limits& limits);
void convert(const Value& value, std::filesystem::path& into, const Limits& limits);
void convert(const Value& value, Color& into, const Limits& limits);

template <std::floating_point T>
void convert(const Value& value, T& into, const Limits& limits) {
  into = static_cast<T>(to_real(value, limits));
}

template <std::integral T>
void convert(const Value& value, T& into, const Limits& limits) {
  const Limits fitting{std::max<double>(limits.least, std::numeric_limits<T>::min()),
                       std::min<double>(limits.most, std::numeric_limits<T>::max())};
  into = static_cast<T>(to_whole(value, fitting));
}

template <Named E>
void convert(const Value& value, E& into, const Limits& /*limits*/) {
  into = static_cast<E>(to_choice(value, choices_of(E{})));
}

template <Named E>
void convert(const Value& value, std::set<E>& into, const Limits& /*limits*/) {
  for (const Value& item : to_items(value)) into.insert(static_cast<E>(to_choice(item, choices_of(E{}))));
}

template <class T, std::size_t N>
std::array<T, N> to_numbers(const Value& value, const Limits& limits, Count rule, std::string_view separators = ",") {
  const std::vector<Value> parts = to_parts(value, N, rule, separators);
  std::array<T, N> numbers{};
  for (std::size_t i = 0; i < N; ++i) convert(parts[i], numbers[i], limits);
  return numbers;
}

template <class T, std::size_t N>
void convert(const Value& value, std::array<T, N>& into, const Limits& limits) {
  into = to_numbers<T, N>(value, limits, Count::kExact);
}

template <class T>
void convert(const Value& value, std::optional<T>& into, const Limits& limits) {
  convert(value, into.emplace(), limits);
}

/// Leaves `into` as it is if there is no value.
template <class T>
void read(const Value* value, T& into, const Limits& limits = {}) {
  if (value != nullptr) convert(*value, into, limits);
}

}  // namespace sfumato::scene_file
