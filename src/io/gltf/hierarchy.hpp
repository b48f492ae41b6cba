#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/gltf/json.hpp"

namespace sfumato::gltf {

/// The nodes that the default scene needs, parents first: its own, and the joints of their skins with all above them.
class Hierarchy {
 public:
  struct Entry {
    Json json;
    std::optional<int> parent;  ///< Into entries().
    bool in_scene = false;      ///< Otherwise it only carries joints.
  };

  explicit Hierarchy(const Json& root);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Where the node that a glTF index refers to is in entries(), if it is needed.
  [[nodiscard]] std::optional<int> find(const Json& index) const { return places_[index.in("nodes").position()]; }

 private:
  std::vector<Entry> entries_;
  std::vector<std::optional<int>> places_;
};

}  // namespace sfumato::gltf
