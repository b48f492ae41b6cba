// Builds the nodes of a wide BVH over boxes, on all threads, to the same tree on any number of them.
#pragma once

#include <span>
#include <vector>

#include "accel/spatial_split.hpp"

namespace sfumato {

struct BuildOptions {
  std::uint32_t width;      ///< The most children of a node.
  std::uint32_t leaf_size;  ///< The most boxes in a leaf.
  RefKind node_kind, leaf_kind;
  TriangleOf triangle_of{};  ///< Needed if there is room for spatial splits.
  /// Spatial splits are tried where the sides of a plain split overlap by this fraction of the root's area.
  float min_overlap = 1;
};

struct BvhTopology {
  std::vector<float> nodes;  ///< Each comes before those below it.
  std::vector<std::span<const PrimitiveBox>> leaves;
  std::uint32_t root = 0;
  std::uint32_t stack_size = 0;
  Bounds<float> bounds;
};

/// Over the first `count` boxes of `room`, of which there is at least one. The rest is for the pieces of spatial
/// splits.
BvhTopology build_topology(std::span<PrimitiveBox> room, std::size_t count, const BuildOptions& options);

/// Writes one child's box into a node of that `width`.
inline void set_child_bounds(float* node, std::uint32_t width, std::uint32_t lane, const Bounds<float>& box) {
  const std::array rows{box.low.x, box.high.x, box.low.y, box.high.y, box.low.z, box.high.z};
  for (std::size_t row = 0; row < rows.size(); ++row) node[row * width + lane] = rows[row];
}

/// Replaces each child's reference by `change(reference)`.
template <class Change>
void for_each_child(std::span<float> nodes, std::uint32_t width, Change change) {
  for (std::size_t start = 0; start < nodes.size(); start += kNodeRows * width) {
    for (float& word : nodes.subspan(start + kChildRow * width, width))
      word = std::bit_cast<float>(change(bits_of(word)));
  }
}

}  // namespace sfumato
