// Texels are found across lanes, and then read one lane at a time, where they lie and at the precision of their file.
#pragma once

#include <array>
#include <cstring>

#include "math/vector.hpp"
#include "sfumato/material.hpp"

namespace sfumato {

/// From UVs to one axis of a texture's texels.
template <class F>
struct TexelAxis {
  Vec3<F> from_uv;  ///< Multiplies (u, v, 1).
  F count;          ///< Of texels.
  Uint<F> wrap;     ///< A Wrap.
  Uint<F> nearest;  ///< 1 for no filtering.

  bool operator==(const TexelAxis&) const = default;
};

/// A Texture, ready to read. It does not own its texels.
struct TextureView {
  TextureView() = default;
  explicit TextureView(const Texture& texture);
  bool operator==(const TextureView&) const = default;

  const std::byte* texels = nullptr;
  const float* decoded = nullptr;  ///< The value of each integer code of red, green or blue.
  Size size{};
  int channels = 0;
  int texel_bytes = 0;
  Precision precision = Precision::kByte;
  int uv_set = 0;
  std::array<TexelAxis<float>, 2> axes{};
  float gain = 1;
  float bias = 0;
};

inline constexpr float kBrightestTexel = 1e12f;

/// Negative values and NaN, which lossy files hold, become 0; and infinity becomes finite.
inline float to_usable(float value) { return min(max(value, 0), kBrightestTexel); }

inline float half_to_float(std::uint16_t half) {
  const std::uint32_t size = half & 0x7fffU;
  if (half != size || size > 0x7c00U) return 0;
  return size < 0x400U ? to_float(size) * 0x1p-24f : std::bit_cast<float>((size << 13) + (112U << 23));
}

template <Precision kPrecision>
float read_channel(const TextureView& texture, std::size_t index, bool is_alpha) {
  const auto read = [&]<class T>(T stored) {
    std::memcpy(&stored, texture.texels + index * sizeof(T), sizeof(T));
    return stored;
  };
  if constexpr (kPrecision == Precision::kFloat) {
    return read(float{});
  } else if constexpr (kPrecision == Precision::kHalf) {
    return half_to_float(read(std::uint16_t{}));
  } else {
    using Code = std::conditional_t<kPrecision == Precision::kByte, std::uint8_t, std::uint16_t>;
    const Code code = read(Code{});
    return is_alpha ? code * (1.f / std::numeric_limits<Code>::max()) : texture.decoded[code];
  }
}

template <Precision kPrecision>
Float4 read_texel(const TextureView& texture, int column, int row) {
  const int channels = texture.channels;
  const std::size_t first = (static_cast<std::size_t>(row) * texture.size.width + column) * channels;
  const std::size_t step = channels >= 3 ? 1 : 0;
  Float4 texel{read_channel<kPrecision>(texture, first, false), read_channel<kPrecision>(texture, first + step, false),
               read_channel<kPrecision>(texture, first + 2 * step, false),
               channels % 2 == 0 ? read_channel<kPrecision>(texture, first + channels - 1, true) : 1};
  if constexpr (kPrecision == Precision::kFloat) {
    for (float& value : texel) value = to_usable(value);
  }
  return texel;
}

/// Calls `read` with the texture's precision as a constant.
template <class Read>
Float4 with_precision(const TextureView& texture, Read read) {
  using enum Precision;
  if (texture.precision == kByte) return read(std::integral_constant<Precision, kByte>{});
  if (texture.precision == kShort) return read(std::integral_constant<Precision, kShort>{});
  if (texture.precision == kHalf) return read(std::integral_constant<Precision, kHalf>{});
  return read(std::integral_constant<Precision, kFloat>{});
}

inline Float4 read_texel(const TextureView& texture, int column, int row) {
  return with_precision(texture, [&](auto precision) { return read_texel<precision>(texture, column, row); });
}

/// The two texels on either side of a coordinate along one axis, and how far it is toward the second.
template <class F>
struct TexelPair {
  Uint<F> first, second;
  F blend;
};

template <Lanes F>
TexelPair<F> find_texels(const TexelAxis<F>& axis, const Vec2<F>& uv) {
  const Mask<F> repeats = axis.wrap == static_cast<std::uint32_t>(Wrap::kRepeat);
  const Mask<F> mirrors = axis.wrap == static_cast<std::uint32_t>(Wrap::kMirror);
  F coordinate = axis.from_uv.x * uv.x + axis.from_uv.y * uv.y + axis.from_uv.z;
  coordinate = select(repeats, coordinate - floor(coordinate),
                      select(mirrors, abs(coordinate - 2.f * floor(0.5f * coordinate + 0.5f)), coordinate));
  const F place = select(coordinate > 0.f, min(coordinate, 1.f), F{0.f}) * axis.count + 0.5f;  // NaN becomes 0
  const F after = floor(place), last = axis.count - 1.f;
  return {.first = to_uint(select(after > 0.f, after - 1.f, select(repeats, last, F{0.f}))),
          .second = to_uint(select(after < axis.count, after, select(repeats, F{0.f}, last))),
          .blend = select(axis.nearest != 0U, floor(place - after + 0.5f), place - after)};
}

template <Precision kPrecision>
Float4 blend_texels(const TextureView& texture, const TexelPair<float>& x, const TexelPair<float>& y) {
  const Float4 a = read_texel<kPrecision>(texture, x.first, y.first);
  const Float4 b = read_texel<kPrecision>(texture, x.second, y.first);
  const Float4 c = read_texel<kPrecision>(texture, x.first, y.second);
  const Float4 d = read_texel<kPrecision>(texture, x.second, y.second);
  Float4 result;
  for (int i = 0; i < 4; ++i) {
    result[i] = texture.bias + texture.gain * mix(mix(a[i], b[i], x.blend), mix(c[i], d[i], x.blend), y.blend);
  }
  return result;
}

/// The four texels about a point.
template <class F>
struct BilinearFootprint {
  TexelPair<F> x, y;
};

inline void prefetch_footprint(const TextureView& texture, const BilinearFootprint<float>& footprint) {
  for (const std::size_t row : {footprint.y.first, footprint.y.second}) {
    __builtin_prefetch(texture.texels + (row * texture.size.width + footprint.x.first) * texture.texel_bytes);
  }
}

/// The bilinear blend of the four texels, as RGBA. There are no mip maps: rays spread over the pixel do the filtering.
inline Float4 blend_footprint(const TextureView& texture, const BilinearFootprint<float>& footprint) {
  return with_precision(texture,
                        [&](auto precision) { return blend_texels<precision>(texture, footprint.x, footprint.y); });
}

inline Float4 sample_texture(const TextureView& texture, const Vec2<float>& uv) {
  return blend_footprint(texture, {find_texels(texture.axes[0], uv), find_texels(texture.axes[1], uv)});
}

}  // namespace sfumato
