#include <png.h>

#include <bit>
#include <cstring>

#include "io/image/codecs.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// The best compression ratio of deflate, which spends at least two bits on 258 bytes.
constexpr std::size_t kMostDeflateRatio = 1032;

/// libpng's state for one file. Its faults are thrown through it, in place of its long jump.
class Png {
 public:
  explicit Png(std::filesystem::path file) : file_(std::move(file)) {
    codec = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, warn);
    info = png_create_info_struct(codec);
    if (info == nullptr) throw std::bad_alloc{};
  }
  Png(const Png&) = delete;
  Png& operator=(const Png&) = delete;
  ~Png() { png_destroy_read_struct(&codec, &info, nullptr); }

  png_structp codec = nullptr;
  png_infop info = nullptr;

 private:
  static void fail(png_structp state, png_const_charp reason) {
    throw damaged(static_cast<const Png*>(png_get_error_ptr(state))->file_, "PNG", reason);
  }

  /// Turns one warning into an error: libpng only warns of a wrong checksum that it meets after the last row.
  static void warn(png_structp state, png_const_charp reason) {
    if (std::string_view{reason}.ends_with("incorrect data check")) fail(state, reason);
  }

  std::filesystem::path file_;
};

void take_bytes(png_structp codec, png_bytep into, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(codec));
  if (count > rest.size()) png_error(codec, "it ends before its last pixel");
  std::memcpy(into, rest.data(), count);
  rest.remove_prefix(count);
}

/// Has libpng tolerate the mistakes of writers that do the pixels no harm.
void be_lenient(png_structp codec) {
  png_set_crc_action(codec, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);  // the pixels have a sum of their own
  png_set_option(codec, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);
  png_set_keep_unknown_chunks(codec, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips text and profiles, of any size
  png_set_chunk_malloc_max(codec, 0);
  png_set_user_limits(codec, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // checked_size has the better message
}

}  // namespace

Bitmap decode_png(std::string_view bytes, const std::filesystem::path& file) {
  const Png png{file};
  std::string_view rest = bytes;
  png_set_read_fn(png.codec, &rest, take_bytes);
  be_lenient(png.codec);
  png_read_info(png.codec, png.info);
  const Size size =
      checked_size(png_get_image_width(png.codec, png.info), png_get_image_height(png.codec, png.info), file);
  require_length(bytes, png_get_rowbytes(png.codec, png.info) * size.height / kMostDeflateRatio, file);

  png_set_expand(png.codec);  // palettes, depths under 8 bits, and tRNS
  if (std::endian::native == std::endian::little) png_set_swap(png.codec);
  const int passes = png_set_interlace_handling(png.codec);
  png_read_update_info(png.codec, png.info);

  const Precision precision = png_get_bit_depth(png.codec, png.info) == 16 ? Precision::kShort : Precision::kByte;
  Bitmap bitmap = blank_bitmap(size, png_get_channels(png.codec, png.info), precision, file);
  for (int pass = 0; pass < passes; ++pass) {
    for (int y = 0; y < size.height; ++y) {
      check_stop();
      png_read_row(png.codec, row_of<png_byte>(bitmap, y), nullptr);
    }
  }
  return bitmap;
}

}  // namespace sfumato
