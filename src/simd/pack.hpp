// SIMD packs of the instruction set that this file is compiled for, with the operations of simd/lanes.hpp.
#pragma once

#include <hwy/highway.h>
// After highway.h, which picks the target.
#include <hwy/contrib/math/math-inl.h>

#include <array>
#include <bit>

#include "simd/lanes.hpp"

static_assert((HWY_TARGET & (SFUMATO_HWY_TARGETS)) != 0, "Highway fell back to another instruction set");

namespace sfumato {
inline namespace SFUMATO_ISA {

namespace hn = hwy::HWY_NAMESPACE;

// The overloads below would otherwise hide those for plain numbers.
using sfumato::abs, sfumato::all, sfumato::any, sfumato::atan2, sfumato::bits_of, sfumato::copysign, sfumato::cos,
    sfumato::exp, sfumato::floor, sfumato::gather, sfumato::log, sfumato::max, sfumato::min, sfumato::reverse_bits,
    sfumato::rough_rsqrt, sfumato::select, sfumato::sin, sfumato::sqrt, sfumato::to_float, sfumato::to_uint;

inline constexpr int kLanes = HWY_LANES(float);
using FloatTag = hn::FixedTag<float, kLanes>;
using UintTag = hn::RebindToUnsigned<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;

template <class T>
using PerLane = std::array<T, kLanes>;

struct PackMask {
  hn::Mask<FloatTag> raw;

  friend PackMask operator&&(PackMask a, PackMask b) { return {hn::And(a.raw, b.raw)}; }
  friend PackMask operator||(PackMask a, PackMask b) { return {hn::Or(a.raw, b.raw)}; }
  friend PackMask operator!(PackMask a) { return {hn::Not(a.raw)}; }
  friend PackMask operator!=(PackMask a, PackMask b) { return {hn::Xor(a.raw, b.raw)}; }
};

inline bool any(PackMask mask) { return !hn::AllFalse(FloatTag{}, mask.raw); }
inline bool all(PackMask mask) { return hn::AllTrue(FloatTag{}, mask.raw); }
inline std::size_t count(PackMask mask) { return hn::CountTrue(FloatTag{}, mask.raw); }
inline PackMask first_lanes(std::size_t n) { return {hn::FirstN(FloatTag{}, n)}; }

/// One bit for each lane, the first lowest.
inline unsigned bits_of(PackMask mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(FloatTag{}, mask.raw, bytes.data());
  static_assert(kLanes <= 16);
  // Reading more bytes than were just stored would stall.
  return kLanes <= 8 ? bytes[0] : bytes[0] | bytes[1] << 8;
}

/// Calls `visit(lane)` for each lane that is set.
template <class Visit>
void for_each_lane(PackMask mask, Visit visit) {
  for (unsigned bits = bits_of(mask); bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

struct Pack {
  hn::Vec<FloatTag> raw;

  Pack() = default;
  Pack(hn::Vec<FloatTag> lanes) : raw(lanes) {}
  Pack(std::same_as<float> auto value) : raw(hn::Set(FloatTag{}, value)) {}

  friend Pack operator-(Pack a) { return hn::Neg(a.raw); }
  friend Pack operator+(Pack a, Pack b) { return hn::Add(a.raw, b.raw); }
  friend Pack operator-(Pack a, Pack b) { return hn::Sub(a.raw, b.raw); }
  friend Pack operator*(Pack a, Pack b) { return hn::Mul(a.raw, b.raw); }
  friend Pack operator/(Pack a, Pack b) { return hn::Div(a.raw, b.raw); }
  friend PackMask operator<(Pack a, Pack b) { return {hn::Lt(a.raw, b.raw)}; }
  friend PackMask operator<=(Pack a, Pack b) { return {hn::Le(a.raw, b.raw)}; }
  friend PackMask operator>(Pack a, Pack b) { return b < a; }
  friend PackMask operator>=(Pack a, Pack b) { return b <= a; }
  friend PackMask operator==(Pack a, Pack b) { return {hn::Eq(a.raw, b.raw)}; }
};

struct UintPack {
  hn::Vec<UintTag> raw;

  UintPack() = default;
  UintPack(hn::Vec<UintTag> lanes) : raw(lanes) {}
  UintPack(std::same_as<std::uint32_t> auto value) : raw(hn::Set(UintTag{}, value)) {}

  [[nodiscard]] hn::Vec<IntTag> as_signed() const { return hn::BitCast(IntTag{}, raw); }

  friend UintPack operator+(UintPack a, UintPack b) { return hn::Add(a.raw, b.raw); }
  friend UintPack operator-(UintPack a, UintPack b) { return hn::Sub(a.raw, b.raw); }
  friend UintPack operator*(UintPack a, UintPack b) { return hn::Mul(a.raw, b.raw); }
  friend UintPack operator&(UintPack a, UintPack b) { return hn::And(a.raw, b.raw); }
  friend UintPack operator|(UintPack a, UintPack b) { return hn::Or(a.raw, b.raw); }
  friend UintPack operator^(UintPack a, UintPack b) { return hn::Xor(a.raw, b.raw); }
  friend UintPack operator<<(UintPack a, int bits) { return hn::ShiftLeftSame(a.raw, bits); }
  friend UintPack operator>>(UintPack a, int bits) { return hn::ShiftRightSame(a.raw, bits); }
  friend PackMask operator==(UintPack a, UintPack b) { return {hn::RebindMask(FloatTag{}, hn::Eq(a.raw, b.raw))}; }
  friend PackMask operator!=(UintPack a, UintPack b) { return !(a == b); }
  /// The comparison is right only for values below 2^31.
  friend PackMask operator<(UintPack a, UintPack b) {
    return {hn::RebindMask(FloatTag{}, hn::Lt(a.as_signed(), b.as_signed()))};
  }
};

inline Pack load(const float* lanes) { return hn::LoadU(FloatTag{}, lanes); }
inline UintPack load(const std::uint32_t* lanes) { return hn::LoadU(UintTag{}, lanes); }
inline void store(Pack pack, float* lanes) { hn::StoreU(pack.raw, FloatTag{}, lanes); }
inline void store(UintPack pack, std::uint32_t* lanes) { hn::StoreU(pack.raw, UintTag{}, lanes); }
inline PerLane<float> lanes_of(Pack pack) { return std::bit_cast<PerLane<float>>(pack); }
inline PerLane<std::uint32_t> lanes_of(UintPack pack) { return std::bit_cast<PerLane<std::uint32_t>>(pack); }
inline UintPack lane_numbers() { return hn::Iota(UintTag{}, 0); }

inline Pack select(PackMask mask, Pack yes, Pack no) { return hn::IfThenElse(mask.raw, yes.raw, no.raw); }
inline UintPack select(PackMask mask, UintPack yes, UintPack no) {
  return hn::IfThenElse(hn::RebindMask(UintTag{}, mask.raw), yes.raw, no.raw);
}

inline Pack min(Pack a, Pack b) { return hn::Min(a.raw, b.raw); }
inline Pack max(Pack a, Pack b) { return hn::Max(a.raw, b.raw); }
inline UintPack min(UintPack a, UintPack b) { return hn::Min(a.raw, b.raw); }
inline Pack abs(Pack x) { return hn::Abs(x.raw); }
inline Pack floor(Pack x) { return hn::Floor(x.raw); }
inline Pack sqrt(Pack x) { return hn::Sqrt(x.raw); }
inline Pack copysign(Pack size, Pack sign) { return hn::CopySign(size.raw, sign.raw); }
inline Pack rough_rsqrt(Pack x) { return hn::ApproximateReciprocalSqrt(x.raw); }

inline Pack multiply_add(Pack a, Pack b, Pack c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
inline Pack multiply_subtract(Pack a, Pack b, Pack c) { return hn::MulSub(a.raw, b.raw, c.raw); }
inline Pack exp(Pack x) { return hn::Exp(FloatTag{}, x.raw); }
inline Pack log(Pack x) { return hn::Log(FloatTag{}, x.raw); }
inline Pack sin(Pack x) { return hn::Sin(FloatTag{}, x.raw); }
inline Pack cos(Pack x) { return hn::Cos(FloatTag{}, x.raw); }
/// The least of the lanes, in every lane.
inline Pack min_of_lanes(Pack x) { return hn::MinOfLanes(FloatTag{}, x.raw); }
inline UintPack min_of_lanes(UintPack x) { return hn::MinOfLanes(UintTag{}, x.raw); }
inline float first_lane(Pack x) { return hn::GetLane(x.raw); }
inline std::uint32_t first_lane(UintPack x) { return hn::GetLane(x.raw); }

/// The lanes of `keep`, moved to the front in their order. The lanes after them hold any value.
inline UintPack compress(UintPack x, PackMask keep) { return hn::Compress(x.raw, hn::RebindMask(UintTag{}, keep.raw)); }
inline Pack compress(Pack x, PackMask keep) { return hn::Compress(x.raw, keep.raw); }

inline Pack atan2(Pack y, Pack x) {
  const Pack angle = hn::Atan(FloatTag{}, (abs(y) / max(abs(x), kTiny)).raw);
  return copysign(select(x < 0.f, kPi - angle, angle), y);
}

inline Pack to_float(UintPack x) { return hn::ConvertTo(FloatTag{}, x.as_signed()); }
inline UintPack to_uint(Pack x) { return hn::BitCast(UintTag{}, hn::ConvertTo(IntTag{}, x.raw)); }

inline UintPack reverse_bits(UintPack x) {
  using Bytes = std::array<std::uint8_t, 16>;
  alignas(16) static constexpr Bytes kReversedNibbles{0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
  alignas(16) static constexpr Bytes kReversedBytes{3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12};
  const auto table = [](const Bytes& bytes) {
    return hn::BitCast(UintTag{}, hn::LoadDup128(hn::Repartition<std::uint8_t, UintTag>{}, bytes.data()));
  };
  const UintPack low = hn::TableLookupBytes(table(kReversedNibbles), (x & 0x0f0f0f0fU).raw);
  const UintPack high = hn::TableLookupBytes(table(kReversedNibbles), (x >> 4 & 0x0f0f0f0fU).raw);
  return hn::TableLookupBytes((low << 4 | high).raw, table(kReversedBytes));
}

/// Gathers by plain loads. Few tables are read this way, and QEMU 7 misreads a gather instruction whose indices are in
/// register 4.
template <Number T>
auto gather(const T* table, UintPack index) {
  const PerLane<std::uint32_t> indices = lanes_of(index);
  PerLane<std::conditional_t<std::is_integral_v<T>, std::uint32_t, T>> values;
#pragma GCC unroll 16
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = table[indices[lane]];
  return load(values.data());
}

}  // namespace SFUMATO_ISA

template <>
struct LaneTraits<Pack> {
  using Mask = PackMask;
  using Uint = UintPack;
};

}  // namespace sfumato
