// A binary SAH tree is built first, and then collapsed into wide nodes at the least SAH cost, by dynamic programming
// (Ylitie, Karras and Laine 2017).
#include "accel/bvh_builder.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <memory>

#include "accel/sah_split.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr std::uint32_t kMaxWidth = 16;
constexpr int kMaxSahDepth = 64;  // below this, sets are halved, which bounds the depth for any input
/// A spatial split must cost less than this fraction of a plain one, since its pieces also take memory.
constexpr float kSpatialSplitGain = 0.95f;
constexpr std::size_t kBoxesPerSubtreeTask = 1 << 10;

/// Entry i is the least area of all the wide nodes of a subtree, if it may take i + 1 lanes of the node above it.
using CollapseCosts = std::array<float, kMaxWidth>;

struct BinaryNode {
  VectorBox bounds;
  std::span<PrimitiveBox> boxes;
  std::unique_ptr<std::array<BinaryNode, 2>> children{};  ///< Null in a leaf.
  /// Entry i is how many of i + 1 lanes go to the first child, or 0 if the subtree is best as one wide node. Entry 0
  /// is the same for all the lanes of that node.
  std::array<std::uint8_t, kMaxWidth> first_lanes{};
};

CollapseCosts choose_lanes(BinaryNode& node, const CollapseCosts& first, const CollapseCosts& second,
                           std::uint32_t width) {
  CollapseCosts costs{};
  for (std::uint32_t lanes = 2; lanes <= width; ++lanes) {
    std::uint32_t best = lanes / 2;
    for (std::uint32_t count = 1; count < lanes; ++count) {
      if (first[count - 1] + second[lanes - count - 1] < first[best - 1] + second[lanes - best - 1]) best = count;
    }
    costs[lanes - 1] = first[best - 1] + second[lanes - best - 1];
    node.first_lanes[lanes - 1] = best;
  }
  costs[0] = costs[width - 1] + node.bounds.half_area();
  node.first_lanes[0] = node.first_lanes[width - 1];
  for (std::uint32_t i = 1; i < width && costs[0] < costs[i]; ++i) {
    costs[i] = costs[0];
    node.first_lanes[i] = 0;
  }
  return costs;
}

/// Shares the node's boxes between two new children. They lie at the start of `room`, and may grow into the rest.
void split_node(BinaryNode& node, std::span<PrimitiveBox> room, const BuildOptions& options, float min_overlap_area,
                bool by_sah) {
  SplitPlane plane = by_sah ? find_object_split(node.boxes, node.bounds, options.leaf_size) : SplitPlane{};
  const VectorBox overlap = plane.cost < kInfinity ? plane.left.within(plane.right) : node.bounds;
  const std::size_t spare = room.size() - node.boxes.size();
  bool has_bounds = plane.cost < kInfinity;
  if (by_sah && spare > 0 && !overlap.empty() && overlap.half_area() > min_overlap_area) {
    const SplitPlane spatial =
        find_spatial_split(node.boxes, node.bounds, options.triangle_of, options.leaf_size, spare);
    if (spatial.cost < kSpatialSplitGain * plane.cost) {
      node.boxes = room.first(cut_boxes(room, node.boxes.size(), spatial, options.triangle_of));
      plane = spatial;
      plane.binning.start *= 2;  // for doubled centres
      plane.binning.scale /= 2;
      has_bounds = false;
    }
  }
  const std::size_t count = node.boxes.size();
  std::size_t left =
      plane.cost < kInfinity ? partition_boxes(node.boxes, plane.binning, plane.axis, plane.first_right_bin) : 0;
  if (left == 0 || left == count) left = count / 2;

  // Each side gets a part of the spare room in proportion to its boxes.
  const std::size_t gap = (room.size() - count) * left / count, moved = min(gap, count - left);
  std::copy_n(room.begin() + left, moved, room.begin() + count + gap - moved);
  const std::array sides{room.first(left), room.subspan(left + gap, count - left)};
  node.children = std::make_unique<std::array<BinaryNode, 2>>(
      std::array{BinaryNode{has_bounds ? plane.left : bounds_of_boxes(sides[0]), sides[0]},
                 BinaryNode{has_bounds ? plane.right : bounds_of_boxes(sides[1]), sides[1]}});
}

CollapseCosts build_binary(BinaryNode& node, std::span<PrimitiveBox> room, const BuildOptions& options,
                           float min_overlap_area, int depth) {
  if (node.boxes.size() <= options.leaf_size) return {};
  const bool is_large = node.boxes.size() >= kBoxesPerSubtreeTask;
  split_node(node, room, options, min_overlap_area, depth < kMaxSahDepth);
  if (is_large) check_stop();  // a stopped parallel loop returns early, with a split that is not valid

  const std::size_t middle = (*node.children)[1].boxes.data() - room.data();
  const std::array rooms{room.first(middle), room.subspan(middle)};
  std::array<CollapseCosts, 2> costs{};
  const auto build_child = [&](int i) {
    costs[i] = build_binary((*node.children)[i], rooms[i], options, min_overlap_area, depth + 1);
  };
  if (is_large) {
    tbb::parallel_invoke([&] { build_child(0); }, [&] { build_child(1); });
    check_stop();
  } else {
    build_child(0);
    build_child(1);
  }
  return choose_lanes(node, costs[0], costs[1], options.width);
}

class Collapser {
 public:
  Collapser(const BuildOptions& options, BvhTopology& topology) : options_(options), topology_(topology) {}

  /// Adds the subtree, and returns its reference. `waiting` references may be on a ray's stack when it gets here.
  std::uint32_t add(const BinaryNode& node, std::uint32_t waiting) {
    topology_.stack_size = max(topology_.stack_size, waiting);
    if (!node.children) {
      topology_.leaves.emplace_back(node.boxes);
      return make_ref(options_.leaf_kind, topology_.leaves.size() - 1);
    }
    const std::uint32_t width = options_.width;
    Children children;
    gather_children(node, width, node.first_lanes[0], children);
    const std::size_t start = topology_.nodes.size();
    topology_.nodes.resize(start + kNodeRows * width);
    std::array<std::pair<float, std::uint32_t>, kMaxWidth> order;
    std::array<std::uint32_t, kMaxWidth> refs{};
    for (std::uint32_t i = 0; i < children.count; ++i) {
      refs[i] = add(*children.nodes[i], waiting + children.count - 1);
      // Shadow rays take the last lane first. A large box with few primitives is the likeliest to stop them soon.
      order[i] = {children.nodes[i]->bounds.half_area() / sqrt(to_float(children.nodes[i]->boxes.size())), i};
    }
    std::ranges::sort(std::span{order}.first(children.count));

    float* const wide = &topology_.nodes[start];
    for (std::uint32_t lane = 0; lane < width; ++lane) {
      if (lane >= children.count) {
        set_child_bounds(wide, width, lane, {splat(kEmptyLow), splat(kEmptyHigh)});
        continue;
      }
      set_child_bounds(wide, width, lane, children.nodes[order[lane].second]->bounds.bounds());
      wide[kChildRow * width + lane] = std::bit_cast<float>(refs[order[lane].second]);
    }
    return make_ref(options_.node_kind, start / (kNodeRows * width));
  }

 private:
  struct Children {
    std::array<const BinaryNode*, kMaxWidth> nodes{};
    std::uint32_t count = 0;
  };

  /// Shares `lanes` between the two children of `node`.
  static void gather_children(const BinaryNode& node, std::uint32_t lanes, std::uint32_t first_lanes,
                              Children& children) {
    const std::array shares{first_lanes, lanes - first_lanes};
    for (int i = 0; i < 2; ++i) {
      const BinaryNode& child = (*node.children)[i];
      if (shares[i] > 1 && child.first_lanes[shares[i] - 1] > 0) {
        gather_children(child, shares[i], child.first_lanes[shares[i] - 1], children);
      } else {
        children.nodes[children.count++] = &child;
      }
    }
  }

  const BuildOptions& options_;
  BvhTopology& topology_;
};

}  // namespace

BvhTopology build_topology(std::span<PrimitiveBox> room, std::size_t count, const BuildOptions& options) {
  BinaryNode root{bounds_of_boxes(room.first(count)), room.first(count)};
  build_binary(root, room, options, options.min_overlap * root.bounds.half_area(), 0);
  check_stop();
  BvhTopology topology{.nodes = {}, .leaves = {}, .bounds = root.bounds.bounds()};
  topology.root = Collapser{options, topology}.add(root, 0);
  return topology;
}

}  // namespace sfumato
