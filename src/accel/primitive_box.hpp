#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "accel/bvh.hpp"

namespace sfumato {

/// The builder's box: x, y and z in the lanes of one 128-bit vector, which every processor has.
struct VectorBox {
  using Vector = float __attribute__((vector_size(16)));

  using IntVector = std::int32_t __attribute__((vector_size(16)));

  Vector low = Vector{} + kInfinity, high = Vector{} - kInfinity;

  void add(const VectorBox& other) {
    low = low < other.low ? low : other.low;
    high = high > other.high ? high : other.high;
  }

  /// Empty if they do not overlap.
  [[nodiscard]] VectorBox within(const VectorBox& other) const {
    return {low > other.low ? low : other.low, high < other.high ? high : other.high};
  }

  [[nodiscard]] bool empty() const { return low[0] > high[0] || low[1] > high[1] || low[2] > high[2]; }

  [[nodiscard]] Vector doubled_centre() const { return low + high; }

  [[nodiscard]] float half_area() const {
    const Vector size = high - low;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
  }

  [[nodiscard]] Bounds<float> bounds() const { return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}; }
};

/// The box of a primitive, or of a piece of one. The fourth lanes hold its id.
struct PrimitiveBox : VectorBox {
  PrimitiveBox(const Bounds<float>& box, const PrimitiveId& id)
      : VectorBox{{box.low.x, box.low.y, box.low.z, std::bit_cast<float>(id.mesh | kNormalFloat)},
                  {box.high.x, box.high.y, box.high.z, std::bit_cast<float>(id.primitive | kNormalFloat)}} {}

  [[nodiscard]] PrimitiveId id() const { return {bits_of(low[3]) ^ kNormalFloat, bits_of(high[3]) ^ kNormalFloat}; }

 private:
  static constexpr std::uint32_t kNormalFloat = 1 << 29;  // arithmetic on denormal numbers is slow
};

using Triangle = std::array<Vec3<float>, 3>;

inline Bounds<float> bounds_of_triangle(const Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  return {min(a, min(b, c)), max(a, max(b, c))};
}

/// What a primitive's box is widened by on each side: see kBoxRounding.
inline Vec3<float> rounding_margin(const Bounds<float>& box) {
  return (max(abs(box.low), abs(box.high)) + splat(max_part(box.size()))) * kBoxRounding;
}

inline Bounds<float> widened(const Bounds<float>& box, const Vec3<float>& margin) {
  return {box.low - margin, box.high + margin};
}

}  // namespace sfumato
