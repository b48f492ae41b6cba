// Spatial splits (Stich, Friedrich and Dietrich 2009): a plane cuts the boxes of long triangles in two, where sorting
// whole boxes would leave the sides overlapping. Only the boxes are cut: each piece refers to the whole triangle.
#pragma once

#include <functional>

#include "accel/sah_split.hpp"

namespace sfumato {

using TriangleOf = std::function<Triangle(const PrimitiveId&)>;

/// The best plane that cuts at most `spare` boxes. `bounds` holds them.
SplitPlane find_spatial_split(std::span<const PrimitiveBox> boxes, const VectorBox& bounds,
                              const TriangleOf& triangle_of, std::uint32_t leaf_size, std::size_t spare);

/// Cuts the first `count` boxes of `room` where they cross the plane, and puts the new pieces after them. Returns how
/// many there then are.
std::size_t cut_boxes(std::span<PrimitiveBox> room, std::size_t count, const SplitPlane& plane,
                      const TriangleOf& triangle_of);

}  // namespace sfumato
