// What code may do with a lane type F, and how plain numbers do it. simd/pack.hpp does the same for SIMD packs.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>
#include <type_traits>

namespace sfumato {

template <class F>
struct LaneTraits;

template <std::floating_point F>
struct LaneTraits<F> {
  using Mask = bool;
  using Uint = std::uint32_t;
};

/// A real number in each of one or more lanes.
template <class F>
concept Lanes = requires { typename LaneTraits<F>::Mask; };

template <class F>
using Mask = typename LaneTraits<F>::Mask;
template <class F>
using Uint = typename LaneTraits<F>::Uint;

/// A parameter that takes no part in deduction, so that a plain number can be passed for it.
template <class T>
using Same = std::type_identity_t<T>;

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kOneBelow = 0x1.fffffep-1f;
/// Added to a divisor that may be zero. Its square is still a normal float.
inline constexpr float kTiny = 1e-18f;

using std::abs;
using std::atan2;
using std::copysign;
using std::cos;
using std::exp;
using std::floor;
using std::log;
using std::sin;
using std::sqrt;

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <Number T>
constexpr T select(bool mask, T yes, Same<T> no) {
  return mask ? yes : no;
}
template <Number T>
constexpr T min(T a, Same<T> b) {
  return a < b ? a : b;
}
template <Number T>
constexpr T max(T a, Same<T> b) {
  return a > b ? a : b;
}
constexpr bool any(bool mask) { return mask; }
constexpr bool all(bool mask) { return mask; }

/// 1 / sqrt(x). Packs give only about 12 bits, which is enough for an estimate and several times faster.
inline float rough_rsqrt(float x) { return 1.f / sqrt(x); }

/// Conversions, for values below 2^31.
constexpr float to_float(std::uint32_t x) { return static_cast<float>(x); }
constexpr std::uint32_t to_uint(float x) { return static_cast<std::uint32_t>(x); }

constexpr std::uint32_t bits_of(float x) { return std::bit_cast<std::uint32_t>(x); }

constexpr std::uint32_t reverse_bits(std::uint32_t x) {
  x = (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
  x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
  x = (x & 0x0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0fU);
  x = (x & 0x00ff00ffU) << 8 | (x >> 8 & 0x00ff00ffU);
  return x << 16 | x >> 16;
}

template <class T>
T gather(const T* table, std::uint32_t index) {
  return table[index];
}

/// The record that spans several entries of `table`, from `index` on.
template <template <class> class Record, class T>
Record<float> gather_span(const T* table, std::uint32_t index) {
  Record<float> record;
  std::memcpy(&record, table + index, sizeof(record));
  return record;
}

/// Whether any of the bits of `flag` is set.
template <class U>
auto has(U flags, std::uint32_t flag) {
  return (flags & flag) != 0U;
}

template <Lanes F>
F square(F x) {
  return x * x;
}
template <Lanes F>
F clamp(F x, Same<F> low, Same<F> high) {
  return min(max(x, low), high);
}
template <Lanes F>
F saturate(F x) {
  return clamp(x, 0.f, 1.f);
}
template <Lanes F>
F safe_sqrt(F x) {
  return sqrt(max(x, 0.f));
}
template <class T, Lanes F>
T mix(const T& from, const Same<T>& to, F t) {
  return from + (to - from) * t;
}

}  // namespace sfumato
