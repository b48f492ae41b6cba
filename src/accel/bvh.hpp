// The memory layout of a wide bounding volume hierarchy (BVH). Nodes and leaves are rows of `width` words, where
// `width` is the number of SIMD lanes, so that one ray is tested against all children or triangles at once.
#pragma once

#include <cstdint>

#include "math/bounds.hpp"
#include "util/page_array.hpp"

namespace sfumato {

/// A node's rows: the children's low x, high x, low y, high y, low z and high z, then their references.
inline constexpr std::uint32_t kChildRow = 6;
inline constexpr std::uint32_t kNodeRows = 7;

/// A leaf's rows: x, y and z of the first, second and third corners, then one PrimitiveId for each lane.
inline constexpr std::uint32_t kIdRow = 9;
inline constexpr std::uint32_t kLeafRows = 11;

/// The bounds of a lane that has no child. No ray enters them, and they stay finite when two nodes are blended.
inline constexpr float kEmptyLow = 1e30f, kEmptyHigh = -1e30f;

/// Boxes and ray origins are widened by this fraction of their coordinates, which is more than the box test and the
/// triangle test can round. So a ray reaches every leaf in which it would find a hit (after Ize 2013).
inline constexpr float kBoxRounding = 4e-7f;

/// What a reference points to, which is also the traversal step that a ray takes next.
enum class RefKind : std::uint8_t {
  kDone,
  kNode,
  kLeaf,
  kInstance,
  kInstanceNode,
  kInstanceLeaf,
  kDeformingNode,
  kCount
};

/// A reference holds its RefKind, whether it is a leaf with an alpha test, and the index of its node, leaf or instance.
inline constexpr std::uint32_t kRefKindMask = 7;
inline constexpr std::uint32_t kRefHasAlpha = 8;
inline constexpr int kRefIndexShift = 4;

constexpr std::uint32_t make_ref(RefKind kind, std::size_t index) {
  return static_cast<std::uint32_t>(index << kRefIndexShift) | static_cast<std::uint32_t>(kind);
}

constexpr RefKind kind_of_ref(std::uint32_t ref) { return static_cast<RefKind>(ref & kRefKindMask); }

struct PrimitiveId {
  std::uint32_t mesh;  ///< Among those that the BVH was built from.
  std::uint32_t primitive;

  bool operator==(const PrimitiveId&) const = default;
};

struct BvhView {
  const float* nodes = nullptr;
  const float* leaves = nullptr;
  /// A deforming mesh has its nodes and leaves once for each step of the shutter, this many words apart.
  std::size_t node_stride = 0, leaf_stride = 0;
  std::uint32_t root = make_ref(RefKind::kDone, 0);
  std::uint32_t stack_size = 0;  ///< The most references that a ray can have waiting.
  Bounds<float> bounds{};
};

struct Bvh {
  PageArray<float> nodes, leaves;
  BvhView view;
};

}  // namespace sfumato
