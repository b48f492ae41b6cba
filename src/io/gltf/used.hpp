#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "io/gltf/json.hpp"

namespace sfumato::gltf {

/// The entries of a glTF list that the scene uses, numbered in order of first use.
class UsedEntries {
 public:
  /// An absent entry gets a number too, and stands for the default.
  int number_of(const Json& entry) {
    const std::size_t key = entry ? entry.position() + 1 : 0;
    const auto [found, is_new] = numbers_.try_emplace(key, static_cast<int>(entries_.size()));
    if (is_new) entries_.push_back(entry);
    return found->second;
  }
  [[nodiscard]] const std::vector<Json>& entries() const { return entries_; }

 private:
  std::map<std::size_t, int> numbers_;
  std::vector<Json> entries_;
};

}  // namespace sfumato::gltf
