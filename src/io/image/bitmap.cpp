// Allocates bitmaps for the codecs, and refuses sizes that are past the limits.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "io/image/codecs.hpp"
#include "io/parse.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"

namespace sfumato {

Size checked_size(std::int64_t width, std::int64_t height, const std::filesystem::path& file) {
  using limits::kTexturePixels;
  using limits::kTextureSide;
  if (width < 1 || height < 1) {
    throw Error{
        {{file}, fmt::format("a picture cannot be {}x{} pixels", width, height), "give it a size of at least 1x1"}};
  }
  if (width > kTextureSide || height > kTextureSide || width * height > kTexturePixels) {
    throw Error{{{file},
                 fmt::format("a picture of {}x{} pixels is too large", width, height),
                 fmt::format("scale it down to {} pixels a side and {} in all", kTextureSide, kTexturePixels)}};
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

void require_length(std::string_view bytes, std::size_t least, const std::filesystem::path& file) {
  if (bytes.size() < least) throw cut_off(file, least, bytes.size());
}

void require_picture_memory(Size size, double bytes_per_pixel, const std::filesystem::path& file) {
  require_memory(bytes_per_pixel * static_cast<double>(pixel_count(size)),
                 fmt::format("a picture of {}x{} pixels", size.width, size.height), {file});
}

Bitmap blank_bitmap(Size size, int channels, Precision precision, const std::filesystem::path& file) {
  Bitmap bitmap{size, channels, precision};
  require_picture_memory(size, static_cast<double>(texel_bytes(bitmap)), file);
  bitmap.texels.resize(pixel_count(size) * texel_bytes(bitmap));
  return bitmap;
}

Bitmap without_alpha(Bitmap bitmap) {
  const std::size_t before = texel_bytes(bitmap);
  --bitmap.channels;
  const std::size_t after = texel_bytes(bitmap);
  const std::size_t count = pixel_count(bitmap.size);
  for (std::size_t i = 0; i < count; ++i) std::memmove(&bitmap.texels[i * after], &bitmap.texels[i * before], after);
  bitmap.texels.resize(count * after);
  return bitmap;
}

Bitmap without_unused_alpha(Bitmap bitmap) {
  if (bitmap.channels % 2 != 0) return bitmap;
  const auto is_set = [](std::byte bits) { return bits != std::byte{}; };
  const std::size_t step = texel_bytes(bitmap);
  for (std::size_t end = step; end <= bitmap.texels.size(); end += step) {
    const auto texel_end = bitmap.texels.begin() + static_cast<std::ptrdiff_t>(end);
    if (std::any_of(texel_end - channel_bytes(bitmap.precision), texel_end, is_set)) return bitmap;
  }
  return without_alpha(std::move(bitmap));
}

Error damaged(const std::filesystem::path& file, std::string_view format, std::string_view reason) {
  return Error{{{file}, fmt::format("this {} file is cut off or damaged: {}", format, reason), kCopyAgain}};
}

Error unsupported(const std::filesystem::path& file, std::string_view kind) {
  return Error{{{file}, fmt::format("this is {}, which is not read", kind), "convert it to PNG, JPEG or a flat EXR"}};
}

}  // namespace sfumato
