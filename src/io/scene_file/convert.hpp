// From the values of the tree to the types of a Scene. Each function throws at a value that does not fit.
#pragma once

#include <concepts>
#include <limits>
#include <span>

#include "io/scene_file/value.hpp"
#include "scene/schema/field.hpp"
#include "sfumato/names.hpp"

namespace sfumato::scene_file {

using schema::Row;

/// Reads a decimal number, or a fraction such as 1/50.
std::optional<double> parse_number(std::string_view word);

double to_real(const Value& value, const Limits& limits);
double to_whole(const Value& value, const Limits& limits);
std::size_t to_choice(const Value& value, const std::vector<std::string>& choices);

/// The items of a list, or else the value by itself.
inline std::span<const Value> as_list(const Value& value) {
  return value.kind == Value::Kind::kList ? std::span{value.items} : std::span{&value, 1};
}

/// The items of a list, or the parts of a word between any of the separators.
std::vector<Value> to_items(const Value& value, std::string_view separators = ",");

/// Exactly `count` items, with any short form spelt out.
std::vector<Value> to_parts(const Value& value, std::size_t count, const schema::Traits& traits);

/// Whether a value of a material is an image or its path, and not a number or a colour.
bool names_a_file(const Value& value);

void convert(const Value& value, bool& into, const Row& row);
void convert(const Value& value, std::string& into, const Row& row);
void convert(const Value& value, std::filesystem::path& into, const Row& row);
void convert(const Value& value, Color& into, const Row& row);
void convert(const Value& value, Size& into, const Row& row);
void convert(const Value& value, std::vector<double>& into, const Row& row);

template <std::floating_point T>
void convert(const Value& value, T& into, const Row& row) {
  into = static_cast<T>(to_real(value, row.limits));
}

template <std::integral T>
void convert(const Value& value, T& into, const Row& row) {
  const Limits fitting{std::max<double>(row.limits.least, std::numeric_limits<T>::min()),
                       std::min<double>(row.limits.most, std::numeric_limits<T>::max())};
  into = static_cast<T>(to_whole(value, fitting));
}

template <Named E>
void convert(const Value& value, E& into, const Row& /*row*/) {
  into = static_cast<E>(to_choice(value, choices_of(E{})));
}

template <Named E>
void convert(const Value& value, std::set<E>& into, const Row& /*row*/) {
  for (const Value& item : to_items(value)) into.insert(static_cast<E>(to_choice(item, choices_of(E{}))));
}

template <class T, std::size_t N>
void convert(const Value& value, std::array<T, N>& into, const Row& row) {
  const std::vector<Value> parts = to_parts(value, N, row.traits);
  for (std::size_t i = 0; i < N; ++i) convert(parts[i], into[i], row);
}

template <class T>
void convert(const Value& value, std::optional<T>& into, const Row& row) {
  convert(value, into.emplace(), row);
}

/// Leaves `into` as it is if there is no value.
template <class T>
void read(const Value* value, T& into, const Row& row = {}) {
  if (value != nullptr) convert(*value, into, row);
}

}  // namespace sfumato::scene_file
