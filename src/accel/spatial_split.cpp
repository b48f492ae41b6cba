#include "accel/spatial_split.hpp"

namespace sfumato {
namespace {

using Vector = VectorBox::Vector;

/// The first and last bins of a box. One that only touches a bin, as a wall in that plane would, is not in it.
std::array<VectorBox::IntVector, 2> bins_spanned(const Binning& binning, const VectorBox& box) {
  constexpr float kTouching = 0.01f;  // of a bin
  const auto first =
      __builtin_convertvector((box.low - binning.start) * binning.scale + kTouching, VectorBox::IntVector);
  const auto last =
      __builtin_convertvector((box.high - binning.start) * binning.scale - kTouching, VectorBox::IntVector);
  return {first, last > first ? last : first};
}

/// The bounds of a triangle's parts below and above a plane.
std::array<VectorBox, 2> clip_triangle(const Triangle& triangle, int axis, float position) {
  const auto corner = [&](int i) { return Vector{triangle[i].x, triangle[i].y, triangle[i].z, 0}; };
  std::array<VectorBox, 2> sides;
  for (int i = 0; i < 3; ++i) {
    const Vector from = corner(i), to = corner((i + 1) % 3);
    sides[from[axis] < position ? 0 : 1].add({from, from});
    if ((from[axis] < position) == (to[axis] < position)) continue;
    const Vector crossing = from + (to - from) * ((position - from[axis]) / (to[axis] - from[axis]));
    for (VectorBox& side : sides) side.add({crossing, crossing});
  }
  return sides;
}

/// Adds a box that lies in more than one bin of some axis.
[[gnu::noinline]] void add_long_box(SahBins& bins, const Binning& binning, const PrimitiveBox& box,
                                    const TriangleOf& triangle_of) {
  const auto [first, last] = bins_spanned(binning, box);
  const Triangle triangle = triangle_of(box.id());
  for (int axis = 0; axis < 3; ++axis) {
    ++bins.starts[axis][first[axis]];
    VectorBox rest = box;
    for (int bin = first[axis]; bin < last[axis]; ++bin) {
      const auto [below, above] = clip_triangle(triangle, axis, binning.plane_before(axis, bin + 1));
      if (const VectorBox piece = rest.within(below); !piece.empty()) bins.bounds[axis][bin].add(piece);
      rest = rest.within(above);
      ++bins.spills[axis][bin + 1];
    }
    if (!rest.empty()) bins.bounds[axis][last[axis]].add(rest);
  }
}

}  // namespace

SplitPlane find_spatial_split(std::span<const PrimitiveBox> boxes, const VectorBox& bounds,
                              const TriangleOf& triangle_of, std::uint32_t leaf_size, std::size_t spare) {
  const Binning binning{bounds};
  const auto bins = fold_boxes<SahBins>(boxes, [&](SahBins& sum, const PrimitiveBox& box) {
    const auto [first, last] = bins_spanned(binning, box);
    if (first[0] + first[1] + first[2] != last[0] + last[1] + last[2])
      return add_long_box(sum, binning, box, triangle_of);
    for (int axis = 0; axis < 3; ++axis) {
      sum.bounds[axis][first[axis]].add(box);
      ++sum.starts[axis][first[axis]];
    }
  });
  return cheapest_plane(bins, binning, boxes.size(), leaf_size, spare);
}

std::size_t cut_boxes(std::span<PrimitiveBox> room, std::size_t count, const SplitPlane& plane,
                      const TriangleOf& triangle_of) {
  for (PrimitiveBox& box : room.first(count)) {
    const auto [first, last] = bins_spanned(plane.binning, box);
    if (first[plane.axis] >= plane.first_right_bin || last[plane.axis] < plane.first_right_bin || count == room.size())
      continue;
    const Triangle triangle = triangle_of(box.id());
    const Vec3<float> margin = rounding_margin(bounds_of_triangle(triangle)) * 2.f;  // clipping rounds too
    std::array<VectorBox, 2> pieces =
        clip_triangle(triangle, plane.axis, plane.binning.plane_before(plane.axis, plane.first_right_bin));
    for (VectorBox& piece : pieces) piece = box.within(PrimitiveBox{widened(piece.bounds(), margin), {}});
    if (pieces[0].empty() || pieces[1].empty()) continue;
    room[count++] = {pieces[1].bounds(), box.id()};
    box = {pieces[0].bounds(), box.id()};
  }
  return count;
}

}  // namespace sfumato
