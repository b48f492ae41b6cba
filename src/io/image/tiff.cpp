// Grey and RGB keep their precision. libtiff turns every other kind into bytes of RGBA.
#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "io/image/codecs.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// The first picture of a file in memory.
class Tiff {
 public:
  Tiff(std::string_view contents, std::filesystem::path name) : bytes(contents), file(std::move(name)) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options{TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree};
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_fault, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    const auto close = [](thandle_t) { return 0; };
    const auto length = [](thandle_t self) -> toff_t { return of(self).bytes.size(); };
    const auto unmap = [](thandle_t, void*, toff_t) {};
    codec_.reset(TIFFClientOpenExt("", "r", this, read, read, seek, close, length, map, unmap, options.get()));
    require(codec_ != nullptr);
  }
  Tiff(const Tiff&) = delete;
  Tiff& operator=(const Tiff&) = delete;

  [[nodiscard]] TIFF* codec() const { return codec_.get(); }

  template <class T>
  [[nodiscard]] T tag(std::uint32_t name) const {
    T value{};
    TIFFGetFieldDefaulted(codec(), name, &value);
    return value;
  }

  void require(bool succeeded) const {
    if (!succeeded) throw damaged(file, "TIFF", fault_[0] != 0 ? fault_.data() : "its pixels cannot be read");
  }

  std::string_view bytes;
  std::filesystem::path file;

 private:
  static Tiff& of(void* self) { return *static_cast<Tiff*>(self); }

  static int note_fault(TIFF* /*codec*/, void* self, const char* /*module*/, const char* format, va_list values) {
    std::vsnprintf(of(self).fault_.data(), of(self).fault_.size(), format, values);
    return 1;
  }

  static tmsize_t read(thandle_t self, void* into, tmsize_t count) {
    Tiff& tiff = of(self);
    if (tiff.place_ > tiff.bytes.size()) return 0;
    const std::size_t copied = tiff.bytes.copy(static_cast<char*>(into), count, tiff.place_);
    tiff.place_ += copied;
    return static_cast<tmsize_t>(copied);
  }

  static toff_t seek(thandle_t self, toff_t offset, int from) {
    Tiff& tiff = of(self);
    return tiff.place_ = offset + (from == SEEK_CUR ? tiff.place_ : from == SEEK_END ? tiff.bytes.size() : 0);
  }

  static int map(thandle_t self, void** start, toff_t* length) {
    *start = const_cast<char*>(of(self).bytes.data());
    *length = of(self).bytes.size();
    return 1;
  }

  toff_t place_ = 0;
  std::array<char, 256> fault_{};
  std::unique_ptr<TIFF, void (*)(TIFF*)> codec_{nullptr, TIFFClose};
};

/// A picture is stored in blocks, which are tiles or strips of rows. With planes, each block has one channel.
struct Layout {
  explicit Layout(const Tiff& tiff)
      : size(checked_size(tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                          tiff.file)),
        is_tiled(TIFFIsTiled(tiff.codec()) != 0),
        block(is_tiled ? checked_size(tiff.tag<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                      tiff.tag<std::uint32_t>(TIFFTAG_TILELENGTH), tiff.file)
                       : Size{size.width, int(std::clamp<std::int64_t>(tiff.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), 1,
                                                                       size.height))}),
        samples(tiff.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        bits(tiff.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
        has_planes(tiff.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {}

  [[nodiscard]] std::size_t bytes_of(Size part) const { return pixel_count(part) * samples * bits / 8; }

  Size size;
  bool is_tiled;
  Size block;
  int samples;
  int bits;
  bool has_planes;
};

/// The most bytes that one byte of the file can stand for. Shared chroma may triple that.
std::size_t most_expansion(const Tiff& tiff) {
  const std::size_t of_chroma = tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR ? 3 : 1;
  switch (tiff.tag<std::uint16_t>(TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE:
      return of_chroma;
    case COMPRESSION_PACKBITS:
    case COMPRESSION_LZW:
    case COMPRESSION_JPEG:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
      return of_chroma << 12;  // no string of LZW is longer
    default:
      return of_chroma << 16;
  }
}

std::optional<Precision> precision_of(const Tiff& tiff, int bits) {
  const auto format = tiff.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  if (is_unsigned && bits < 8) return std::nullopt;
  if (is_unsigned && (bits == 8 || bits == 16)) return bits == 8 ? Precision::kByte : Precision::kShort;
  if (format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32)) {
    return bits == 16 ? Precision::kHalf : Precision::kFloat;
  }
  const char* numbers = is_unsigned ? "integers" : format == SAMPLEFORMAT_IEEEFP ? "floats" : "signed numbers";
  throw unsupported(tiff.file, fmt::format("a TIFF file of {}-bit {}", bits, numbers));
}

/// Copies the block whose top left corner is at (left, top). Its first channel is the bitmap's `plane`.
void copy_block(const std::byte* block, const Layout& layout, int left, int top, int plane, Bitmap& bitmap) {
  const std::size_t one_channel = channel_bytes(bitmap.precision);
  const std::size_t stored = layout.has_planes ? one_channel : layout.samples * one_channel;
  const std::size_t whole = texel_bytes(bitmap);
  const std::size_t width = std::min(layout.block.width, layout.size.width - left);
  for (int y = top; y < std::min(top + layout.block.height, layout.size.height); ++y) {
    std::byte* into = row_of<std::byte>(bitmap, y) + left * whole + plane * one_channel;
    if (stored == whole) {
      std::memcpy(into, block, width * whole);
    } else {
      for (std::size_t x = 0; x < width; ++x)
        std::memcpy(into + x * whole, block + x * stored, std::min(stored, whole));
    }
    block += layout.block.width * stored;
  }
}

Bitmap read_as_stored(const Tiff& tiff, const Layout& layout, int channels, Precision precision) {
  Bitmap bitmap = blank_bitmap(layout.size, channels, precision, tiff.file);
  require_memory(static_cast<double>(layout.bytes_of(layout.block)), "a block of this picture", {tiff.file});
  std::vector<std::byte> block(layout.bytes_of(layout.block));
  TIFF* const codec = tiff.codec();
  for (int plane = 0; plane < (layout.has_planes ? channels : 1); ++plane) {
    for (int top = 0; top < layout.size.height; top += layout.block.height) {
      for (int left = 0; left < layout.size.width; left += layout.block.width) {
        check_stop();
        const std::uint32_t index =
            layout.is_tiled ? TIFFComputeTile(codec, left, top, 0, plane) : TIFFComputeStrip(codec, top, plane);
        const auto read = layout.is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        tiff.require(read(codec, index, block.data(), std::ssize(block)) > 0);
        copy_block(block.data(), layout, left, top, plane, bitmap);
      }
    }
  }
  return bitmap;
}

/// Reads palettes, CMYK, YCbCr and depths under 8 bits, through libtiff's RGBA interface. Alpha comes premultiplied.
Bitmap read_as_rgba(const Tiff& tiff, const Layout& layout) {
  std::array<char, 1024> reason{};
  if (TIFFRGBAImageOK(tiff.codec(), reason.data()) == 0) {
    throw unsupported(tiff.file, fmt::format("an unusual TIFF file ({})", reason.data()));
  }
  Bitmap bitmap = blank_bitmap(layout.size, 4, Precision::kByte, tiff.file);
  require_memory(static_cast<double>(layout.bytes_of(layout.block)), "a block of this picture", {tiff.file});
  auto* texels = row_of<std::uint32_t>(bitmap, 0);
  const int as_stored = tiff.tag<std::uint16_t>(TIFFTAG_ORIENTATION);
  tiff.require(TIFFReadRGBAImageOriented(tiff.codec(), layout.size.width, layout.size.height, texels, as_stored, 1) !=
               0);
  if (std::endian::native == std::endian::big) TIFFSwabArrayOfLong(texels, tmsize_t(pixel_count(layout.size)));
  return bitmap;
}

/// Undoes premultiplication, since a Bitmap of integers has straight alpha.
template <class Code>
void divide_by_alpha(Bitmap& bitmap) {
  constexpr std::uint32_t kOpaque = std::numeric_limits<Code>::max();
  Code* const end = row_of<Code>(bitmap, bitmap.size.height);
  for (Code* texel = row_of<Code>(bitmap, 0); texel < end; texel += bitmap.channels) {
    const std::uint32_t alpha = texel[bitmap.channels - 1];
    if (alpha == 0 || alpha == kOpaque) continue;
    for (int i = 0; i + 1 < bitmap.channels; ++i)
      texel[i] = std::min((texel[i] * kOpaque + alpha / 2) / alpha, kOpaque);
  }
}

}  // namespace

Bitmap decode_tiff(std::string_view bytes, const std::filesystem::path& file) {
  const Tiff tiff{bytes, file};
  const Layout layout{tiff};
  const std::optional<Precision> precision = precision_of(tiff, layout.bits);
  require_length(bytes, std::max(layout.bytes_of(layout.size), layout.bytes_of(layout.block)) / most_expansion(tiff),
                 file);

  std::uint16_t extras = 0;
  const std::uint16_t* meanings = nullptr;
  TIFFGetFieldDefaulted(tiff.codec(), TIFFTAG_EXTRASAMPLES, &extras, &meanings);
  const auto photometric = tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
  const int colors = photometric == PHOTOMETRIC_RGB ? 3 : photometric == PHOTOMETRIC_MINISBLACK ? 1 : 0;
  const bool is_plain = precision && colors > 0 && layout.samples >= colors;

  Bitmap bitmap = is_plain ? read_as_stored(tiff, layout, std::min(layout.samples, colors + 1), *precision)
                           : read_as_rgba(tiff, layout);
  if (!is_plain && extras == 0) return without_alpha(std::move(bitmap));
  if (bitmap.channels % 2 == 0 && extras > 0 && (!is_plain || meanings[0] == EXTRASAMPLE_ASSOCALPHA)) {
    if (bitmap.precision == Precision::kByte) divide_by_alpha<std::uint8_t>(bitmap);
    if (bitmap.precision == Precision::kShort) divide_by_alpha<std::uint16_t>(bitmap);
  }
  return without_unused_alpha(std::move(bitmap));
}

}  // namespace sfumato
