// From the types of a Scene to the values of its keys: the reverse of convert.hpp.
#pragma once

#include <filesystem>
#include <optional>
#include <ranges>
#include <type_traits>

#include "sfumato/keys.hpp"
#include "sfumato/names.hpp"

namespace sfumato::scene_file {

/// The double that is written with the same digits, so that 0.8f is 0.8.
double widened(float number);

template <class T>
Entry::Data to_data(const std::optional<T>& value);

template <class T>
Entry::Data to_data(const T& value) {
  if constexpr (Named<T>) {
    return name_of(value);
  } else if constexpr (std::is_same_v<T, float>) {
    return widened(value);
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    return value.string();
  } else if constexpr (std::is_same_v<T, Size>) {
    return to_data(std::array{value.width, value.height});
  } else if constexpr (std::is_constructible_v<Entry::Data, T>) {
    return value;
  } else {
    Entry::List list;
    for (const auto& item : value) list.items.push_back({.data = to_data(item)});
    return list;
  }
}

template <class T>
Entry::Data to_data(const std::optional<T>& value) {
  return value ? to_data(*value) : Entry::Data{};
}

}  // namespace sfumato::scene_file
