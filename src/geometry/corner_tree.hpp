// Finds the corners of a polygon that lie in a triangle, by a balanced tree of oriented boxes (Gottschalk et al. 1996).
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "math/bounds.hpp"

namespace sfumato {

/// Each box is turned along the edges at its corners, and is split where the fewest of those edges would be cut. So the
/// long thin triangles between the teeth of a comb, at any angle, meet few boxes.
class CornerTree {
 public:
  /// The polygon is seen along `normal`.
  CornerTree(std::span<const Vec3<double>> corners, const Vec3<double>& normal);

  void remove(std::uint32_t corner);

  /// A corner in or near the anticlockwise triangle `ear`, for which `blocks` holds. It may pass over corners that
  /// coincide with the first or the last of the ear's, and large piles of them at its tip.
  [[nodiscard]] std::optional<std::uint32_t> find(const std::array<std::uint32_t, 3>& ear,
                                                  const std::function<bool(std::uint32_t)>& blocks) const;

 private:
  /// The root of the subtree that a range of `order_` forms. It is at the middle of that range, as is its own corner.
  struct Node {
    Vec3<double> axis{};   ///< The x axis of `box`.
    Bounds<double> box{};  ///< The bounds of all the subtree's corners.
    std::size_t left = 0;  ///< How many of those are not yet removed.
    bool has_corner = true;
  };

  [[nodiscard]] std::array<Vec3<double>, 2> edges_at(std::uint32_t corner) const;
  void build(std::size_t first, std::size_t end);
  [[nodiscard]] bool may_block(const Node& node, const std::array<std::uint32_t, 3>& ear) const;

  std::vector<Vec3<double>> points_;  ///< In the polygon's plane, with z = 0.
  std::vector<std::uint32_t> order_;
  std::vector<std::size_t> slot_of_;  ///< Each corner's place in `order_`.
  std::vector<Node> nodes_;
  double margin_ = 0;
};

}  // namespace sfumato
