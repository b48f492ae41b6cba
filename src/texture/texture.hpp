// Texels are read where they lie, at the precision of their file, one lane at a time.
#pragma once

#include <array>
#include <cstring>

#include "math/vector.hpp"
#include "sfumato/material.hpp"

namespace sfumato {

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
  std::array<Wrap, 2> wrap{};
  bool nearest = false;
  int uv_set = 0;
  std::array<Float3, 2> uv_transform{};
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
struct TexelPair {
  int first, second;
  float share;
};

inline TexelPair find_texels(float coordinate, int count, Wrap wrap, bool nearest) {
  if (wrap == Wrap::kRepeat) coordinate -= floor(coordinate);
  if (wrap == Wrap::kMirror) coordinate = abs(coordinate - 2 * floor(0.5f * coordinate + 0.5f));
  const float place = saturate(coordinate) * static_cast<float>(count) + 0.5f;
  const int after = static_cast<int>(place);
  const float share = place - static_cast<float>(after);
  const bool repeats = wrap == Wrap::kRepeat;
  return {.first = after > 0 ? after - 1 : select(repeats, count - 1, 0),
          .second = after < count ? after : select(repeats, 0, count - 1),
          .share = nearest ? floor(share + 0.5f) : share};
}

template <Precision kPrecision>
Float4 blend_texels(const TextureView& texture, const TexelPair& x, const TexelPair& y) {
  const Float4 a = read_texel<kPrecision>(texture, x.first, y.first);
  const Float4 b = read_texel<kPrecision>(texture, x.second, y.first);
  const Float4 c = read_texel<kPrecision>(texture, x.first, y.second);
  const Float4 d = read_texel<kPrecision>(texture, x.second, y.second);
  Float4 result;
  for (int i = 0; i < 4; ++i) {
    result[i] = texture.bias + texture.gain * mix(mix(a[i], b[i], x.share), mix(c[i], d[i], x.share), y.share);
  }
  return result;
}

/// The four texels about a point.
struct BilinearFootprint {
  TexelPair x, y;
};

/// Finds the four texels about `uv` and prefetches them, so that the lanes' cache misses overlap.
inline BilinearFootprint find_footprint(const TextureView& texture, const Vec2<float>& uv) {
  const auto along = [&](int axis, int count) {
    const float coordinate = dot(to_vec(texture.uv_transform[axis]), {uv.x, uv.y, 1});
    return find_texels(coordinate, count, texture.wrap[axis], texture.nearest);
  };
  const BilinearFootprint footprint{along(0, texture.size.width), along(1, texture.size.height)};
  for (const int row : {footprint.y.first, footprint.y.second}) {
    __builtin_prefetch(texture.texels +
                       (std::ptrdiff_t{row} * texture.size.width + footprint.x.first) * texture.texel_bytes);
  }
  return footprint;
}

/// The bilinear blend of the four texels, as RGBA. There are no mip maps: rays spread over the pixel do the filtering.
inline Float4 blend_footprint(const TextureView& texture, const BilinearFootprint& footprint) {
  return with_precision(texture,
                        [&](auto precision) { return blend_texels<precision>(texture, footprint.x, footprint.y); });
}

inline Float4 sample_texture(const TextureView& texture, const Vec2<float>& uv) {
  return blend_footprint(texture, find_footprint(texture, uv));
}

}  // namespace sfumato
