// What TGA and BMP share: a texel is a little-endian number, whose bits hold its channels or index a palette.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace sfumato {

/// The number in `count` bytes, from 1 to 4. The caller has checked that they are there.
inline std::uint32_t little_endian_at(std::string_view bytes, std::size_t place, std::size_t count) {
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < count; ++i) number |= std::uint32_t{static_cast<std::uint8_t>(bytes[place + i])} << 8 * i;
  return number;
}

class Packing {
 public:
  /// The bits of each channel, in the order of a Bitmap's.
  explicit Packing(const std::vector<std::uint32_t>& masks) {
    for (const std::uint32_t mask : masks) {
      const int shift = std::countr_zero(mask) % 32;
      fields_.push_back({mask, shift, mask == 0 ? 0 : 255 / static_cast<float>(mask >> shift)});
    }
  }

  /// Five bits of each colour in 15 or 16; otherwise a byte of each, and in 32 one of alpha.
  static Packing of_color(int bits) {
    if (bits <= 16) return Packing{{0x7c00, 0x3e0, 0x1f}};
    return bits == 24 ? Packing{{0xff0000, 0xff00, 0xff}} : Packing{{0xff0000, 0xff00, 0xff, 0xff000000}};
  }

  [[nodiscard]] int channels() const { return static_cast<int>(fields_.size()); }

  /// Writes channels() bytes.
  void unpack(std::uint32_t code, std::uint8_t* texel) const {
    if (!palette.empty()) code = code < palette.size() ? palette[code] : 0;
    for (const auto& [mask, shift, scale] : fields_) {
      *texel++ = static_cast<std::uint8_t>(static_cast<float>((code & mask) >> shift) * scale + kHalfLevel);
    }
  }

  std::vector<std::uint32_t> palette;

 private:
  static constexpr float kHalfLevel = 0.5f;

  struct Field {
    std::uint32_t mask;
    int shift;
    float scale;
  };

  std::vector<Field> fields_;
};

}  // namespace sfumato
