#include "accel/sah_split.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace sfumato {
namespace {

/// Each level of halving moves some boxes once more, so a large set is cut into few parts.
constexpr std::size_t kMaxPartitionParts = 8;

/// Partitions each half, and then swaps the first half's right boxes with the second half's left ones.
template <class GoesLeft>
std::size_t partition_in_parts(std::span<PrimitiveBox> boxes, std::size_t parts, GoesLeft goes_left) {
  if (parts == 1) {  // Lomuto's scheme, which has no branch on the data
    PrimitiveBox* first_right = boxes.data();
    for (PrimitiveBox& place : boxes) {
      const PrimitiveBox box = place;
      place = *first_right;
      *first_right = box;
      first_right += goes_left(box) ? 1 : 0;
    }
    return first_right - boxes.data();
  }
  const std::array halves{boxes.first(boxes.size() / 2), boxes.subspan(boxes.size() / 2)};
  std::array<std::size_t, 2> left{};
  tbb::parallel_for(0, 2, [&](int i) { left[i] = partition_in_parts(halves[i], parts / 2, goes_left); });
  check_stop();
  const std::size_t misplaced = min(halves[0].size() - left[0], left[1]);
  tbb::parallel_for(tbb::blocked_range<std::size_t>{0, misplaced, kBoxesPerTask}, [&](const auto& range) {
    PrimitiveBox* const first = halves[0].data() + left[0] + range.begin();
    std::swap_ranges(first, first + range.size(), halves[1].data() + left[1] - misplaced + range.begin());
  });
  return left[0] + left[1];
}

SplitPlane split_by_centres(std::span<const PrimitiveBox> boxes, const VectorBox& doubled_centres,
                            std::uint32_t leaf_size) {
  const Binning binning{doubled_centres};
  const auto bins = fold_boxes<SahBins>(boxes, [binning](SahBins& sum, const PrimitiveBox& stored) {
    const PrimitiveBox box = stored;
    const VectorBox::IntVector bin = binning.bins_of(box.doubled_centre());
    for (int axis = 0; axis < 3; ++axis) {
      sum.bounds[axis][bin[axis]].add(box);
      ++sum.starts[axis][bin[axis]];
    }
  });
  return cheapest_plane(bins, binning, boxes.size(), leaf_size, 0);
}

}  // namespace

VectorBox bounds_of_boxes(std::span<const PrimitiveBox> boxes) {
  return fold_boxes<VectorBox>(boxes, [](VectorBox& sum, const PrimitiveBox& box) { sum.add(box); });
}

void SahBins::add(const SahBins& more) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int bin = 0; bin < kSahBins; ++bin) {
      bounds[axis][bin].add(more.bounds[axis][bin]);
      starts[axis][bin] += more.starts[axis][bin];
      spills[axis][bin] += more.spills[axis][bin];
    }
  }
}

SplitPlane cheapest_plane(const SahBins& bins, const Binning& binning, std::uint32_t count, std::uint32_t leaf_size,
                          std::size_t spare) {
  const auto cost_of = [shift = std::countr_zero(leaf_size)](const VectorBox& bounds, std::uint32_t boxes) {
    return bounds.half_area() * to_float(((boxes - 1) >> shift) + 1);
  };
  SplitPlane best{binning};
  for (int axis = 0; axis < 3; ++axis) {
    std::array<VectorBox, kSahBins> from_bin = bins.bounds[axis];
    for (int bin = kSahBins - 2; bin > 0; --bin) from_bin[bin].add(from_bin[bin + 1]);
    VectorBox left;
    std::uint32_t left_count = 0;
    for (int bin = 1; bin < kSahBins; ++bin) {
      left.add(bins.bounds[axis][bin - 1]);
      left_count += bins.starts[axis][bin - 1];
      const std::uint32_t shared = bins.spills[axis][bin], right_count = count - left_count + shared;
      const float cost = cost_of(left, left_count) + cost_of(from_bin[bin], right_count);
      const bool is_valid = left_count > 0 && right_count > 0 && shared <= spare && shared < count;
      if (is_valid && cost < best.cost) best = {binning, axis, bin, cost, left_count, left, from_bin[bin]};
    }
  }
  return best;
}

SplitPlane find_object_split(std::span<const PrimitiveBox> boxes, const VectorBox& bounds, std::uint32_t leaf_size) {
  // The centres of many boxes nearly fill their bounds, which saves a pass over memory.
  if (boxes.size() >= kBoxesForAllThreads) {
    const SplitPlane plane = split_by_centres(boxes, {2 * bounds.low, 2 * bounds.high}, leaf_size);
    if (plane.cost < kInfinity) return plane;
  }
  const auto add_centre = [](VectorBox& sum, const PrimitiveBox& box) {
    sum.add({box.doubled_centre(), box.doubled_centre()});
  };
  return split_by_centres(boxes, fold_boxes<VectorBox>(boxes, add_centre), leaf_size);
}

std::size_t partition_boxes(std::span<PrimitiveBox> boxes, const Binning& binning, int axis, int first_right_bin) {
  const std::size_t parts =
      std::clamp<std::size_t>(std::bit_floor(2 * (boxes.size() / kBoxesForAllThreads)), 1, kMaxPartitionParts);
  const auto along = [&]<int kAxis>(std::integral_constant<int, kAxis>) {
    return partition_in_parts(boxes, parts, [binning, first_right_bin](const PrimitiveBox& box) {
      return binning.bins_of(box.doubled_centre())[kAxis] < first_right_bin;
    });
  };
  if (axis == 0) return along(std::integral_constant<int, 0>{});
  return axis == 1 ? along(std::integral_constant<int, 1>{}) : along(std::integral_constant<int, 2>{});
}

}  // namespace sfumato
