#include "texture/texture.hpp"

#include <vector>

#include "color/srgb.hpp"

namespace sfumato {
namespace {

template <int kCodes, bool kSrgb>
const float* decoding_table() {
  static const std::vector<float> table = [] {
    std::vector<float> values(kCodes);
    for (int code = 0; code < kCodes; ++code) {
      const float value = static_cast<float>(code) / (kCodes - 1);
      values[code] = kSrgb ? decode_srgb(value) : value;
    }
    return values;
  }();
  return table.data();
}

const float* decoding_table(Precision precision, bool srgb) {
  if (precision == Precision::kShort) return srgb ? decoding_table<65536, true>() : decoding_table<65536, false>();
  return srgb ? decoding_table<256, true>() : decoding_table<256, false>();
}

TexelAxis<float> axis_of(const Texture& texture, int axis, int count) {
  return {to_vec(texture.uv_transform[axis]), static_cast<float>(count), static_cast<std::uint32_t>(texture.wrap[axis]),
          texture.nearest ? 1U : 0U};
}

}  // namespace

TextureView::TextureView(const Texture& texture)
    : texels(texture.bitmap->texels.data()),
      decoded(decoding_table(texture.bitmap->precision, texture.srgb)),
      size(texture.bitmap->size),
      channels(texture.bitmap->channels),
      texel_bytes(static_cast<int>(texture.bitmap->texels.size() / size.width / size.height)),
      precision(texture.bitmap->precision),
      uv_set(texture.uv_set),
      axes{axis_of(texture, 0, size.width), axis_of(texture, 1, size.height)},
      gain(texture.gain),
      bias(texture.bias) {}

}  // namespace sfumato
