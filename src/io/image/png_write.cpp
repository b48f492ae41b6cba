// PNG, deflated on all threads: each band of rows ends on a whole byte, so that together they are one stream.
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

#include "io/image/codecs.hpp"

namespace sfumato {
namespace {

using namespace std::string_literals;

constexpr std::size_t kBandBytes = 1 << 19;
constexpr int kRowFilter = 1;  // each byte less that of the texel to its left

std::string big_endian(std::initializer_list<std::size_t> numbers) {
  std::string bytes;
  for (const std::size_t n : numbers) bytes += {char(n >> 24), char(n >> 16), char(n >> 8), char(n)};
  return bytes;
}

std::string chunk(const char* kind, const std::string& body) {
  std::string bytes = big_endian({body.size()}) + kind + body;
  return bytes += big_endian({crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()) + 4, bytes.size() - 4)});
}

/// Gamma and primaries are for readers that do not know the sRGB chunk. The values are the standard's.
std::string header(const Bitmap& bitmap, const std::string& note) {
  const std::string layout = bitmap.channels == 4 ? "\x08\6\0\0\0"s : "\x08\2\0\0\0"s;
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR", big_endian({std::size_t(bitmap.size.width), std::size_t(bitmap.size.height)}) + layout) +
         chunk("gAMA", big_endian({45455})) + chunk("sRGB", "\0"s) +
         chunk("cHRM", big_endian({31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000})) +
         (note.empty() ? "" : chunk("tEXt", "Comment\0"s + note));
}

std::vector<Bytef> filtered(const Bitmap& bitmap, int first, int end) {
  const std::size_t length = row_bytes(bitmap);
  std::vector<Bytef> rows((end - first) * (1 + length));
  Bytef* next = rows.data();
  for (int y = first; y < end; ++y) {
    const auto* row = row_of<Bytef>(bitmap, y);
    *next++ = kRowFilter;
    next = std::copy_n(row, bitmap.channels, next);
    next = std::transform(row + bitmap.channels, row + length, row, next, std::minus<Bytef>{});
  }
  return rows;
}

std::string deflated(std::vector<Bytef>& rows, bool is_last) {
  constexpr int kMemoryLevel = 8;
  constexpr std::size_t kFlushBytes = 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, kMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc{};
  }
  const std::unique_ptr<z_stream, int (*)(z_streamp)> owner{&stream, deflateEnd};
  std::string bytes(deflateBound(&stream, rows.size()) + kFlushBytes, '\0');
  stream.next_in = rows.data();
  stream.avail_in = rows.size();
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = bytes.size();
  deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
  bytes.resize(stream.total_out);
  return bytes;
}

}  // namespace

std::string encode_png(const Bitmap& bitmap, const std::string& note) {
  const int height = bitmap.size.height;
  const int rows_in_band = static_cast<int>(kBandBytes / row_bytes(bitmap)) + 1;
  std::vector<std::pair<uLong, z_off_t>> sums((height - 1) / rows_in_band + 1);  // with the lengths that they cover
  const auto encode = [&](int first, int end) {
    std::vector<Bytef> rows = filtered(bitmap, first, end);
    sums[first / rows_in_band] = {adler32_z(1, rows.data(), rows.size()), rows.size()};
    const char* zlib_header = first == 0 ? "\x78\1" : "";
    return chunk("IDAT", zlib_header + deflated(rows, end == height));
  };

  std::string bytes = header(bitmap, note);
  bytes.reserve(bytes.size() + bitmap.texels.size());
  encode_in_bands(height, rows_in_band, encode, [&](const std::string& band) { bytes += band; });
  uLong whole = 1;
  for (const auto& [sum, length] : sums) whole = adler32_combine(whole, sum, length);
  bytes += chunk("IDAT", big_endian({whole})) + chunk("IEND", "");
  return bytes;
}

}  // namespace sfumato
