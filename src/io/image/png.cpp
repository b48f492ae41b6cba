#include <png.h>
#include <zlib.h>

#include <bit>
#include <cstring>

#include "io/image/codecs.hpp"

namespace sfumato {
namespace {

/// libpng's state for one file. Its faults are thrown through it, in place of its long jump.
class Png {
 public:
  enum class Mode : std::uint8_t { kRead, kWrite };

  Png(Mode mode, std::filesystem::path file) : mode_(mode), file_(std::move(file)) {
    const auto create = mode == Mode::kRead ? png_create_read_struct : png_create_write_struct;
    codec = create(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {});
    info = png_create_info_struct(codec);
    if (info == nullptr) throw std::bad_alloc{};
  }
  Png(const Png&) = delete;
  Png& operator=(const Png&) = delete;
  ~Png() {
    if (mode_ == Mode::kRead) {
      png_destroy_read_struct(&codec, &info, nullptr);
    } else {
      png_destroy_write_struct(&codec, &info);
    }
  }

  png_structp codec = nullptr;
  png_infop info = nullptr;

 private:
  static void fail(png_structp state, png_const_charp reason) {
    throw damaged(static_cast<const Png*>(png_get_error_ptr(state))->file_, "PNG", reason);
  }

  Mode mode_;
  std::filesystem::path file_;
};

void take_bytes(png_structp codec, png_bytep into, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(codec));
  if (count > rest.size()) png_error(codec, "it ends before its last pixel");
  std::memcpy(into, rest.data(), count);
  rest.remove_prefix(count);
}

void append_bytes(png_structp codec, png_bytep from, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(codec))->append(reinterpret_cast<const char*>(from), count);
}

}  // namespace

Bitmap decode_png(std::string_view bytes, const std::filesystem::path& file) {
  const Png png{Png::Mode::kRead, file};
  png_set_read_fn(png.codec, &bytes, take_bytes);
  png_set_user_limits(png.codec, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // checked_size has the better message
  png_read_info(png.codec, png.info);
  const Size size =
      checked_size(png_get_image_width(png.codec, png.info), png_get_image_height(png.codec, png.info), file);

  png_set_expand(png.codec);  // palettes, depths under 8 bits, and tRNS
  if (std::endian::native == std::endian::little) png_set_swap(png.codec);
  const int passes = png_set_interlace_handling(png.codec);
  png_read_update_info(png.codec, png.info);

  const Precision precision = png_get_bit_depth(png.codec, png.info) == 16 ? Precision::kShort : Precision::kByte;
  Bitmap bitmap = blank_bitmap(size, png_get_channels(png.codec, png.info), precision);
  for (int pass = 0; pass < passes; ++pass) {
    for (int y = 0; y < size.height; ++y) png_read_row(png.codec, row_of<png_byte>(bitmap, y), nullptr);
  }
  return bitmap;
}

std::string encode_png(const Bitmap& bitmap, const std::filesystem::path& file, const std::string& note) {
  std::string bytes;
  const Png png{Png::Mode::kWrite, file};
  png_set_write_fn(png.codec, &bytes, append_bytes, [](png_structp) {});
  png_set_IHDR(png.codec, png.info, bitmap.size.width, bitmap.size.height, 8,
               bitmap.channels == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB_gAMA_and_cHRM(png.codec, png.info, PNG_sRGB_INTENT_PERCEPTUAL);
  png_set_filter(png.codec, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_set_compression_level(png.codec, Z_BEST_SPEED);
  png_text comment{};
  comment.compression = PNG_TEXT_COMPRESSION_NONE;
  comment.key = const_cast<char*>("Comment");
  comment.text = const_cast<char*>(note.c_str());
  if (!note.empty()) png_set_text(png.codec, png.info, &comment, 1);

  png_write_info(png.codec, png.info);
  for (int y = 0; y < bitmap.size.height; ++y) png_write_row(png.codec, row_of<png_byte>(bitmap, y));
  png_write_end(png.codec, png.info);
  return bytes;
}

}  // namespace sfumato
