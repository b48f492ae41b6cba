#include "accel/analytic_bvh.hpp"

#include <algorithm>
#include <utility>

namespace sfumato {
namespace {

/// A pack enters a box if any of its rays does, so small leaves save less than they would for single rays.
constexpr std::size_t kMaxShapesInLeaf = 6;

bool is_round(const Affine<float>& pose, float radius) {
  return std::ranges::all_of(std::array{pose.x, pose.y, pose.z},
                             [&](const Vec3<float>& axis) { return abs(length(axis) - radius) <= 3e-7f * radius; });
}

/// The part of a shape that the builder needs, which is quicker to sort than the whole.
struct Box {
  Bounds<float> bounds;
  std::uint32_t shape;
  float key = 0;
};

/// Orders 0 to 2 are along the axes. Order 3 is by size, which can set a floor apart from what stands on it.
void sort_shapes(std::span<Box> shapes, int order) {
  for (Box& box : shapes) box.key = order == 3 ? box.bounds.area() : to_array(box.bounds.centre())[order];
  std::ranges::sort(shapes,
                    [](const Box& a, const Box& b) { return a.key < b.key || (a.key == b.key && a.shape < b.shape); });
}

/// Sorts `shapes` and returns where to cut them, by the surface area heuristic (MacDonald and Booth 1990).
std::size_t best_cut(std::span<Box> shapes) {
  const std::size_t count = shapes.size();
  const std::size_t min_side = count / 64;  // keeps the tree shallow where all cuts cost the same
  std::tuple best{kInfinity, 0, count / 2};
  std::vector<float> cost_after(count);
  for (int order = 0; order < 4; ++order) {
    sort_shapes(shapes, order);
    Bounds<float> after;
    for (std::size_t i = count; i-- > 0;) {
      after.add(shapes[i].bounds);
      cost_after[i] = after.area() * static_cast<float>(count - i);
    }
    Bounds<float> before;
    for (std::size_t i = 1; i < count - min_side; ++i) {
      before.add(shapes[i - 1].bounds);
      if (i > min_side) best = std::min(best, {before.area() * static_cast<float>(i) + cost_after[i], order, i});
    }
  }
  sort_shapes(shapes, std::get<1>(best));
  return std::get<2>(best);
}

void add_nodes(AnalyticBvh& bvh, std::span<Box> shapes, std::size_t first) {
  const std::size_t count = shapes.size();
  const std::size_t node = bvh.nodes.size();
  bvh.nodes.push_back({.bounds = {}, .first_shape = static_cast<std::uint32_t>(first)});
  for (const Box& box : shapes) bvh.nodes[node].bounds.add(box.bounds);
  if (count <= kMaxShapesInLeaf) {
    bvh.nodes[node].shape_count = count;
  } else {
    const std::size_t cut = best_cut(shapes);
    add_nodes(bvh, shapes.first(cut), first);
    add_nodes(bvh, shapes.subspan(cut), first + cut);
  }
  bvh.nodes[node].skip = bvh.nodes.size();
}

}  // namespace

AnalyticShape::AnalyticShape(ShapeType shape_type, const Track<float>& shape_track, const PoseTable& poses,
                             std::uint32_t shape_id)
    : type(shape_type), track(shape_track), id(shape_id) {
  const float height = type == ShapeType::kPlane || type == ShapeType::kDisk ? 0 : 1;
  bounds = padded(poses.swept(track, {{-1, -height, -1}, {1, height, 1}}));

  const std::span<const Affine<float>> steps = poses.steps(track);
  const Affine<float>& start = steps.front();
  const Affine<float>& end = steps.back();
  centre = start.origin;
  radius = length(start.x);
  drift = end.origin - start.origin;
  to_local = cast<float>(inverse(cast<double>(start)));

  const bool keeps_its_shape = steps.size() <= 2 && start.x == end.x && start.y == end.y && start.z == end.z;
  if (!keeps_its_shape) return;
  test = steps.size() == 1 ? Test::kStill : Test::kSliding;
  if (type == ShapeType::kSphere && is_round(start, radius)) test = Test::kBall;
}

AnalyticBvh::AnalyticBvh(std::vector<AnalyticShape> unordered) : shapes(std::move(unordered)) {
  if (shapes.empty()) return;
  std::vector<Box> boxes(shapes.size());
  for (std::uint32_t i = 0; i < boxes.size(); ++i) boxes[i] = {shapes[i].bounds, i};
  add_nodes(*this, boxes, 0);
  const std::vector<AnalyticShape> given = shapes;
  for (std::size_t i = 0; i < boxes.size(); ++i) shapes[i] = given[boxes[i].shape];
}

}  // namespace sfumato
