#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "sfumato/types.hpp"

namespace sfumato {

/// How one channel of a texel is stored. Integers stand for [0, 1].
enum class Precision : std::uint8_t { kByte, kShort, kHalf, kFloat };

/// A picture at the precision of its file: what textures and environment maps are made of.
struct Bitmap {
  Size size{};
  int channels = 0;  ///< 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA.
  Precision precision = Precision::kByte;
  std::vector<std::byte> texels{};  ///< Rows from the top, channels interleaved, native byte order, no padding.
};

/// Linear RGBA with premultiplied alpha, rows from the top.
struct Image {
  Size size{};
  std::vector<Float4> pixels{};
};

enum class Tonemap : std::uint8_t { kNeutral, kAgx, kNone };

/// How radiance becomes what a screen shows.
struct Display {
  Tonemap tonemap = Tonemap::kNeutral;
  float exposure = 0;  ///< Stops.
};

/// Reads a PNG, JPEG, WebP, EXR, PFM or Radiance HDR file, told apart by content.
Bitmap read_bitmap(const std::filesystem::path& file);

/// Integer texels are taken as sRGB with straight alpha, and floating-point ones as linear and premultiplied.
Image to_image(const Bitmap& bitmap);

/// Writes the format that the extension names, whole or not at all. `.png` and `.jpg` go through `display` and are
/// dithered; `.exr`, `.pfm` and `.hdr` hold radiance as it is.
void write_image(const std::filesystem::path& file, const Image& image, const Display& display);

/// Throws what write_image would for this path, and leaves any file there as it is.
void check_image_path(const std::filesystem::path& file);

}  // namespace sfumato
