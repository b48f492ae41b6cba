// Finds the plane that splits a set of boxes best by the surface area heuristic (SAH), in bins (Wald 2007).
#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <array>
#include <span>

#include "accel/primitive_box.hpp"
#include "util/stop.hpp"

namespace sfumato {

inline constexpr int kSahBins = 16;

/// Sets of at least this many boxes are worked on by all threads.
inline constexpr std::size_t kBoxesForAllThreads = 1 << 15;
inline constexpr std::size_t kBoxesPerTask = 1 << 12;

/// Folds `add(sum, box)` over the boxes. Minima, maxima and counts are exact, so the threads' order does not show.
template <class Sum, class Add>
Sum fold_boxes(std::span<const PrimitiveBox> boxes, Add add) {
  using Range = tbb::blocked_range<std::size_t>;
  const auto fold = [&](const Range& range, Sum sum) {
    for (std::size_t i = range.begin(); i < range.end(); ++i) add(sum, boxes[i]);
    return sum;
  };
  const Range all{0, boxes.size(), kBoxesPerTask};
  if (boxes.size() < kBoxesForAllThreads) return fold(all, Sum{});
  const Sum total = tbb::parallel_reduce(all, Sum{}, fold, [](Sum sum, const Sum& more) {
    sum.add(more);
    return sum;
  });
  check_stop();  // a stopped loop returns early, with a wrong sum
  return total;
}

VectorBox bounds_of_boxes(std::span<const PrimitiveBox> boxes);

/// From a point in `range` to its bin along each axis.
struct Binning {
  Binning() = default;
  explicit Binning(const VectorBox& range) : start(range.low) {
    const VectorBox::Vector size = range.high - range.low;
    scale = size > 1e-30f ? 0.999f * kSahBins / size : VectorBox::Vector{};
    scale[3] = start[3] = 0;
  }

  [[nodiscard]] VectorBox::IntVector bins_of(VectorBox::Vector point) const {
    return __builtin_convertvector((point - start) * scale, VectorBox::IntVector);
  }

  [[nodiscard]] float plane_before(int axis, int bin) const {
    return start[axis] + static_cast<float>(bin) / scale[axis];
  }

  VectorBox::Vector start{}, scale{};
};

struct SahBins {
  using Counts = std::array<std::array<std::uint32_t, kSahBins>, 3>;

  std::array<std::array<VectorBox, kSahBins>, 3> bounds{};
  Counts starts{};  ///< The boxes that start in each bin.
  Counts spills{};  ///< The boxes that start in an earlier bin, and reach into it.

  void add(const SahBins& more);
};

struct SplitPlane {
  Binning binning;
  int axis = 0, first_right_bin = 0;
  float cost = kInfinity;  ///< Infinite if no plane has boxes on both sides.
  std::uint32_t left_count = 0;
  VectorBox left{}, right{};
};

/// A leaf costs the same for any count up to `leaf_size`, a power of two, so full leaves are favoured. At most `spare`
/// boxes may lie on both sides.
SplitPlane cheapest_plane(const SahBins& bins, const Binning& binning, std::uint32_t count, std::uint32_t leaf_size,
                          std::size_t spare);

/// The best plane for sorting whole boxes by their centres. `bounds` holds them.
SplitPlane find_object_split(std::span<const PrimitiveBox> boxes, const VectorBox& bounds, std::uint32_t leaf_size);

/// Moves to the front the boxes whose doubled centres lie left of the plane, and returns their count.
std::size_t partition_boxes(std::span<PrimitiveBox> boxes, const Binning& binning, int axis, int first_right_bin);

}  // namespace sfumato
