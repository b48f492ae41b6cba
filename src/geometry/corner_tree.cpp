#include "geometry/corner_tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "util/stop.hpp"

namespace sfumato {
namespace {

/// The most corners to test at the tip of one ear. Testing them all would take quadratic time.
constexpr std::size_t kMostCornersAtTip = 16;

/// A point's coordinates in the frame whose x axis is `axis`.
Vec3<double> along(const Vec3<double>& axis, const Vec3<double>& point) {
  return {dot(axis, point), cross(axis, point).z, 0};
}

}  // namespace

CornerTree::CornerTree(std::span<const Vec3<double>> corners, const Vec3<double>& normal)
    : order_(corners.size()), slot_of_(corners.size()), nodes_(corners.size()) {
  const Vec3<double> x =
      normalize(cross(normal, abs(normal.x) < abs(normal.y) ? Vec3<double>{1, 0, 0} : Vec3<double>{0, 1, 0}));
  const Vec3<double> y = cross(normalize(normal), x);
  points_.reserve(corners.size());
  for (const Vec3<double>& corner : corners)
    points_.push_back({dot(corner - corners[0], x), dot(corner - corners[0], y), 0});
  std::iota(order_.begin(), order_.end(), 0);
  build(0, order_.size());
  constexpr double kRounding = 1e-14;  // of the polygon's size
  margin_ = kRounding * length(nodes_[order_.size() / 2].box.size());
}

std::array<Vec3<double>, 2> CornerTree::edges_at(std::uint32_t corner) const {
  const std::size_t count = points_.size();
  return {points_[corner] - points_[(corner + count - 1) % count], points_[(corner + 1) % count] - points_[corner]};
}

void CornerTree::build(std::size_t first, std::size_t end) {
  if (first == end) return;
  const std::size_t root = std::midpoint(first, end);
  const std::span corners = std::span{order_}.subspan(first, end - first);
  Vec3<double> doubled{};  // the edges with their angles doubled, so that opposite ones add up
  for (const std::uint32_t corner : corners) {
    for (const auto [x, y, z] : edges_at(corner)) doubled += Vec3<double>{x * x - y * y, 2 * x * y, 0};
  }
  const double angle = std::atan2(doubled.y, doubled.x) / 2;
  Node& node = nodes_[root] = {.axis = {std::cos(angle), std::sin(angle), 0}, .left = corners.size()};

  Vec3<double> travel{};
  for (const std::uint32_t corner : corners) {
    node.box.add(along(node.axis, points_[corner]));
    for (const Vec3<double>& edge : edges_at(corner)) travel += abs(along(node.axis, edge));
  }
  const Vec3<double> size = node.box.size();
  // Every fourth level is split the other way, which parts the inner corners of a star from its tips.
  const bool splits_y = (size.y * travel.x > size.x * travel.y) != (std::bit_width(corners.size()) % 4 == 0);
  std::ranges::nth_element(corners, corners.subspan(root - first).begin(), {}, [&](std::uint32_t corner) {
    const Vec3<double> point = along(node.axis, points_[corner]);
    return splits_y ? std::pair{point.y, point.x} : std::pair{point.x, point.y};
  });
  slot_of_[order_[root]] = root;
  build(first, root);
  build(root + 1, end);
}

void CornerTree::remove(std::uint32_t corner) {
  const std::size_t slot = slot_of_[corner];
  nodes_[slot].has_corner = false;
  for (std::size_t first = 0, end = order_.size(); first <= slot && slot < end;) {
    const std::size_t root = std::midpoint(first, end);
    --nodes_[root].left;
    if (slot < root)
      end = root;
    else
      first = root + 1;
  }
}

/// The separating axis test.
bool CornerTree::may_block(const Node& node, const std::array<std::uint32_t, 3>& ear) const {
  const Bounds<double>& box = node.box;
  const Vec3<double> a = along(node.axis, points_[ear[0]]);
  const Vec3<double> b = along(node.axis, points_[ear[1]]);
  const Vec3<double> c = along(node.axis, points_[ear[2]]);
  if (max_part(max(box.low - max(a, max(b, c)), min(a, min(b, c)) - box.high)) > margin_) return false;
  const auto reaches_inside = [&](const Vec3<double>& from, const Vec3<double>& to) {
    const Vec3<double> inward{from.y - to.y, to.x - from.x, 0};
    return dot(box.centre() - from, inward) + dot(box.size() / 2 + splat(margin_), abs(inward)) >= 0;
  };
  return reaches_inside(a, b) && reaches_inside(b, c) && reaches_inside(c, a);
}

std::optional<std::uint32_t> CornerTree::find(const std::array<std::uint32_t, 3>& ear,
                                              const std::function<bool(std::uint32_t)>& blocks) const {
  const auto search = [&](const auto& self, std::size_t first, std::size_t end) -> std::optional<std::uint32_t> {
    check_stop_in_loop();
    const std::size_t root = std::midpoint(first, end);
    if (first == end || nodes_[root].left == 0 || !may_block(nodes_[root], ear)) return std::nullopt;
    const Vec3<double>& point = points_[order_[root]];
    const bool is_one_point = nodes_[root].box.low == nodes_[root].box.high;
    const bool is_piled_on_tip = point == points_[ear[1]] && nodes_[root].left > kMostCornersAtTip;
    if (is_one_point && (point == points_[ear[0]] || point == points_[ear[2]] || is_piled_on_tip)) return std::nullopt;
    if (nodes_[root].has_corner && blocks(order_[root])) return order_[root];
    const auto found = self(self, first, root);
    return found ? found : self(self, root + 1, end);
  };
  return search(search, 0, order_.size());
}

}  // namespace sfumato
