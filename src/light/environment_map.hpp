#pragma once

#include "math/vector.hpp"

namespace sfumato {

/// An equirectangular picture, packed so that a pack of lanes reads it in two fetches.
struct EnvironmentMap {
  /// Three floats, cut to 12 bits of mantissa or more, which is exact for RGBE and for halves. Blue is shared out among
  /// the low bits of red and green.
  template <class F>
  struct Texel {
    Uint<F> red, green;
  };
  template <class F>
  struct TexelPair {
    Texel<F> left, right;
  };

  /// Rows from the top, with a border of one texel all round.
  const Texel<float>* texels = nullptr;
  std::uint32_t width = 0, height = 0;

  /// `color` is finite and not negative.
  static Texel<float> pack(const Rgb<float>& color) {
    const auto rounded = [](float value, std::uint32_t cut) { return (bits_of(abs(value)) + cut / 2) & ~cut; };
    const std::uint32_t blue = rounded(color.z, 2 * kLowBits + 1);
    return {rounded(color.x, kLowBits) | blue >> 21, rounded(color.y, kLowBits) | (blue >> 11 & kLowBits)};
  }

  template <Lanes F>
  static Rgb<F> unpack(const Texel<F>& texel) {
    const Uint<F> blue = (texel.red & kLowBits) << 21 | (texel.green & kLowBits) << 11;
    return {std::bit_cast<F>(texel.red & ~kLowBits), std::bit_cast<F>(texel.green & ~kLowBits), std::bit_cast<F>(blue)};
  }

  /// The radiance at `uv`, interpolated bilinearly.
  template <Lanes F>
  [[nodiscard]] Rgb<F> radiance(const Vec2<F>& uv) const {
    const Vec2<F> place{saturate(uv.x) * to_float(width) + 0.5f, saturate(uv.y) * to_float(height) + 0.5f};
    const Uint<F> corner = min(to_uint(place.y), height) * (width + 2) + min(to_uint(place.x), width);
    const auto along = [&](const Texel<float>* row) {
      const TexelPair<F> pair = gather_span<TexelPair>(row, corner);
      return mix(unpack(pair.left), unpack(pair.right), place.x - floor(place.x));
    };
    return mix(along(texels), along(texels + width + 2), place.y - floor(place.y));
  }

 private:
  static constexpr std::uint32_t kLowBits = 0x3ff;
};

}  // namespace sfumato
