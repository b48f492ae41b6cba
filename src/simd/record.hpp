// A record is a struct of 32-bit words, written as a template over the lane type: Record<float> is how one is stored,
// and Record<Pack> holds one in each lane. These functions move between the two.
#pragma once

#include <cstring>

#include "simd/pack.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

template <template <class> class Record>
inline constexpr int kWords = sizeof(Record<float>) / sizeof(float);

template <class Packs>
Pack word(const Packs& record, int index) {
  Pack value;
  std::memcpy(&value, reinterpret_cast<const std::byte*>(&record) + index * sizeof(Pack), sizeof(Pack));
  return value;
}

template <class Packs>
void set_word(Packs& record, int index, Pack value) {
  std::memcpy(reinterpret_cast<std::byte*>(&record) + index * sizeof(Pack), &value, sizeof(Pack));
}

/// `record` in every lane.
template <template <class> class Record>
HWY_INLINE Record<Pack> broadcast(const Record<float>& record) {
  const auto words = std::bit_cast<std::array<float, kWords<Record>>>(record);
  Record<Pack> result;
#pragma GCC unroll 32
  for (int i = 0; i < kWords<Record>; ++i) set_word(result, i, words[i]);
  return result;
}

/// `yes` in the lanes of `mask`, and `no` in the others.
template <class Packs>
HWY_INLINE Packs select_words(PackMask mask, const Packs& yes, const Packs& no) {
  Packs result;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < sizeof(Packs) / sizeof(Pack); ++i)
    set_word(result, i, select(mask, word(yes, i), word(no, i)));
  return result;
}

/// Each 128-bit block of the result is four words of one row: rows[0], rows[4], rows[8] and so on.
template <class Tag, class Row>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const Row* const* rows, int first_word) {
  if constexpr (constexpr std::size_t kWidth = hn::MaxLanes(Tag{}); kWidth == 4) {
    return hn::LoadU(tag, reinterpret_cast<const float*>(rows[0]) + first_word);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, rows + kWidth / 2, first_word), load_blocks(half, rows, first_word));
  }
}

/// One record for each lane. Loading four words at a time and transposing them beats the gather instruction.
template <template <class> class Record>
HWY_INLINE Record<Pack> gather(const PerLane<const Record<float>*>& rows) {
  static_assert(kWords<Record> >= 4);
  const FloatTag tag;
  const hn::Repartition<std::uint64_t, FloatTag> pairs;
  Record<Pack> result;
#pragma GCC unroll 16
  for (int block = 0; block < kWords<Record>; block += 4) {
    const int first = min(block, kWords<Record> - 4);
    const auto row = [&](int lane) { return load_blocks(tag, rows.data() + lane, first); };
    const auto a = row(0), b = row(1), c = row(2), d = row(3);
    const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
    const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
    const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
    const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
    set_word(result, first, hn::BitCast(tag, hn::InterleaveLower(pairs, ab_low, cd_low)));
    set_word(result, first + 1, hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_low, cd_low)));
    set_word(result, first + 2, hn::BitCast(tag, hn::InterleaveLower(pairs, ab_high, cd_high)));
    set_word(result, first + 3, hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_high, cd_high)));
  }
  return result;
}

using sfumato::gather_span;

template <template <class> class Record, class T>
HWY_INLINE Record<Pack> gather_span(const T* table, UintPack index) {
  const PerLane<std::uint32_t> indices = lanes_of(index);
  PerLane<const Record<float>*> rows;
#pragma GCC unroll 16
  for (int lane = 0; lane < kLanes; ++lane) rows[lane] = reinterpret_cast<const Record<float>*>(table + indices[lane]);
  return gather(rows);
}

template <template <class> class Record>
HWY_INLINE Record<Pack> gather(const Record<float>* table, UintPack index) {
  return gather_span<Record>(table, index);
}

/// The record in one lane.
template <template <class> class Record>
Record<float> lane_of(const Record<Pack>& record, int lane) {
  std::array<float, kWords<Record>> words;
  for (int i = 0; i < kWords<Record>; ++i) words[i] = lanes_of(word(record, i))[lane];
  return std::bit_cast<Record<float>>(words);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
