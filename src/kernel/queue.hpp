#pragma once

#include <algorithm>
#include <vector>

#include "simd/record.hpp"
#include "util/page_array.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// Records as a structure of arrays. Only the lanes that are pushed take room, so they come back out in full packs.
template <template <class> class Record>
class Queue {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  HWY_INLINE void push(const Record<Pack>& record, PackMask keep) {
    if (!any(keep)) return;
    if (size_ + 2 * kLanes > stride_) grow();
    const auto order =
        hn::IndicesFromVec(FloatTag{}, hn::Compress(lane_numbers().raw, hn::RebindMask(UintTag{}, keep.raw)));
    float* const end = words_.data() + size_;
    const std::size_t stride = stride_;
#pragma GCC unroll 32
    for (int i = 0; i < kWords<Record>; ++i) store(hn::TableLookupLanes(word(record, i).raw, order), end + i * stride);
    size_ += count(keep);
  }

  /// Calls `visit(record, active)` on each pack. Lanes past the end repeat the last record, so whatever they index is
  /// there. Words that `visit` does not use are not loaded.
  template <class Visit>
  void for_each(Visit visit) {
    if (empty()) return;
    const std::size_t stride = stride_;
    for (int i = 0; i < kWords<Record>; ++i) {
      float* const end = words_.data() + i * stride + size_;
      store(end[-1], end);
    }
    for (std::size_t first = 0; first < size_; first += kLanes) {
      const float* const start = words_.data() + first;
      Record<Pack> record;
#pragma GCC unroll 32
      for (int i = 0; i < kWords<Record>; ++i) set_word(record, i, load(start + i * stride));
      visit(record, first_lanes(min<std::size_t>(size_ - first, kLanes)));
    }
  }

  /// The same, and empties the queue.
  template <class Visit>
  void drain(Visit visit) {
    for_each(visit);
    size_ = 0;
  }

 private:
  /// The stride is an odd number of cache lines, so that a record's words do not crowd one set of the cache.
  [[gnu::noinline]] void grow() {
    const std::size_t stride = 2 * stride_ + 16 * 17;
    PageArray<float> words{stride * kWords<Record>};
    for (int i = 0; i < kWords<Record>; ++i) std::copy_n(words_.data() + i * stride_, size_, words.data() + i * stride);
    words_ = std::move(words);
    stride_ = stride;
  }

  PageArray<float> words_;
  std::size_t stride_ = 0;
  std::size_t size_ = 0;
};

}  // namespace SFUMATO_ISA
}  // namespace sfumato
