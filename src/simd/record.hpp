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
  Record<Pack> result;
#pragma GCC unroll 32
  for (int i = 0; i < kWords<Record>; ++i) {
    float value;  // word by word, so that each is broadcast straight from the record's memory
    std::memcpy(&value, reinterpret_cast<const std::byte*>(&record) + i * sizeof(float), sizeof(float));
    set_word(result, i, value);
  }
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

/// The inverse of load_blocks.
template <class Tag, class Row>
HWY_INLINE void store_blocks(Tag tag, hn::Vec<Tag> blocks, Row* const* rows, int first_word) {
  if constexpr (constexpr std::size_t kWidth = hn::MaxLanes(Tag{}); kWidth == 4) {
    hn::StoreU(blocks, tag, reinterpret_cast<float*>(rows[0]) + first_word);
  } else {
    const hn::Half<Tag> half;
    store_blocks(half, hn::LowerHalf(half, blocks), rows, first_word);
    store_blocks(half, hn::UpperHalf(half, blocks), rows + kWidth / 2, first_word);
  }
}

/// Transposes the 4x4 words in each 128-bit block.
HWY_INLINE std::array<Pack, 4> transpose_blocks(Pack a, Pack b, Pack c, Pack d) {
  const FloatTag tag;
  const hn::Repartition<std::uint64_t, FloatTag> pairs;
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, a.raw, b.raw));
  const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, c.raw, d.raw));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, a.raw, b.raw));
  const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, c.raw, d.raw));
  return {hn::BitCast(tag, hn::InterleaveLower(pairs, ab_low, cd_low)),
          hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_low, cd_low)),
          hn::BitCast(tag, hn::InterleaveLower(pairs, ab_high, cd_high)),
          hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_high, cd_high))};
}

/// One record for each lane. Loading four words at a time and transposing them beats the gather instruction.
template <template <class> class Record>
HWY_INLINE Record<Pack> gather(const PerLane<const Record<float>*>& rows) {
  static_assert(kWords<Record> >= 4);
  Record<Pack> result;
#pragma GCC unroll 16
  for (int block = 0; block < kWords<Record>; block += 4) {
    const int first = min(block, kWords<Record> - 4);
    const auto row = [&](int lane) { return load_blocks(FloatTag{}, rows.data() + lane, first); };
    const std::array<Pack, 4> words = transpose_blocks(row(0), row(1), row(2), row(3));
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) set_word(result, first + i, words[i]);
  }
  return result;
}

/// Stores each lane's record in its row.
template <template <class> class Record>
HWY_INLINE void scatter(const Record<Pack>& record, const PerLane<Record<float>*>& rows) {
  static_assert(kWords<Record> >= 4);
#pragma GCC unroll 16
  for (int block = 0; block < kWords<Record>; block += 4) {
    const int first = min(block, kWords<Record> - 4);
    const std::array<Pack, 4> blocks = transpose_blocks(word(record, first), word(record, first + 1),
                                                        word(record, first + 2), word(record, first + 3));
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; ++lane) store_blocks(FloatTag{}, blocks[lane].raw, rows.data() + lane, first);
  }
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
