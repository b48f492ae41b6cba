#include <Imath/half.h>
#include <tbb/parallel_for.h>

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "color/srgb.hpp"
#include "io/file.hpp"
#include "io/image/codecs.hpp"
#include "io/image/decode.hpp"
#include "io/parse.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

using namespace std::string_view_literals;

struct Reader {
  std::string_view signature;
  Bitmap (*decode)(std::string_view, const std::filesystem::path&);
  std::size_t place = 0;  ///< The signature's offset in the file.
};

constexpr std::array kReaders{
    Reader{"\x89PNG", decode_png},     Reader{"\xff\xd8", decode_jpeg}, Reader{"WEBP", decode_webp, 8},
    Reader{kExrSignature, decode_exr}, Reader{"PF", decode_pfm},        Reader{"Pf", decode_pfm},
    Reader{"#?", decode_hdr},          Reader{"BM", decode_bmp},        Reader{"II*\0"sv, decode_tiff},
    Reader{"MM\0*"sv, decode_tiff},    Reader{"II+\0"sv, decode_tiff},  Reader{"MM\0+"sv, decode_tiff},
};

struct UnsupportedFormat {
  std::string_view signature;
  std::string_view kind;
  std::size_t place = 0;
};

constexpr std::array kUnsupportedFormats{
    UnsupportedFormat{"GIF8", "a GIF picture"},
    UnsupportedFormat{"8BPS", "a Photoshop (PSD) file"},
    UnsupportedFormat{"DDS ", "a DDS texture"},
    UnsupportedFormat{"\xabKTX 20", "a KTX2 texture"},
    UnsupportedFormat{"\xabKTX 11", "a KTX texture"},
    UnsupportedFormat{"ftypavi", "an AVIF picture", 4},
    UnsupportedFormat{"ftyphei", "a HEIC picture", 4},
    UnsupportedFormat{"ftypmif1", "a HEIC or AVIF picture", 4},
    UnsupportedFormat{"jP  \r\n", "a JPEG 2000 picture", 4},
    UnsupportedFormat{"JXL \r\n", "a JPEG XL picture", 4},
    UnsupportedFormat{"\xff\x0a", "a JPEG XL picture"},
    UnsupportedFormat{"CgBI", "a PNG that Xcode has altered for iOS", 12},
};

template <class Stored>
std::vector<float> srgb_table() {
  std::vector<float> table(std::size_t{std::numeric_limits<Stored>::max()} + 1);
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = decode_srgb(float(i) / float(table.size() - 1));
  return table;
}

/// `to_pixel` takes the stored red, green, blue and alpha. `opaque` stands in for a missing alpha.
template <class Stored, class ToPixel>
Image convert(const Bitmap& bitmap, Stored opaque, const ToPixel& to_pixel) {
  require_picture_memory(bitmap.size, sizeof(Float4), {});
  Image image{bitmap.size, std::vector<Float4>(pixel_count(bitmap.size))};
  const int step = bitmap.channels >= 3 ? 1 : 0;
  const bool has_alpha = bitmap.channels % 2 == 0;
  tbb::parallel_for(std::size_t{0}, image.pixels.size(), [&](std::size_t i) {
    const Stored* texel = row_of<Stored>(bitmap, 0) + i * bitmap.channels;
    image.pixels[i] = to_pixel(texel[0], texel[step], texel[2 * step], has_alpha ? texel[bitmap.channels - 1] : opaque);
  });
  return image;
}

template <class Stored>
Image from_integers(const Bitmap& bitmap) {
  constexpr Stored kOpaque = std::numeric_limits<Stored>::max();
  const std::vector<float> linear = srgb_table<Stored>();
  return convert(bitmap, kOpaque, [&](Stored red, Stored green, Stored blue, Stored coverage) {
    const float alpha = float(coverage) / kOpaque;
    return Float4{linear[red] * alpha, linear[green] * alpha, linear[blue] * alpha, alpha};
  });
}

template <class Stored>
Image from_reals(const Bitmap& bitmap) {
  return convert(bitmap, Stored{1.f}, [](auto... channels) { return Float4{float(channels)...}; });
}

}  // namespace

Bitmap decode_bitmap(std::string_view bytes, const std::filesystem::path& name_for_errors) {
  check_stop();
  require_content(bytes, name_for_errors);
  for (const auto& [signature, kind, place] : kUnsupportedFormats) {
    if (holds_at(bytes, place, signature)) throw unsupported(name_for_errors, kind);
  }
  for (const auto& [signature, decode, place] : kReaders) {
    if (holds_at(bytes, place, signature)) return decode(bytes, name_for_errors);
  }
  if (looks_like_tga(bytes)) return decode_tga(bytes, name_for_errors);
  throw Error{{{name_for_errors},
               "this is not a PNG, JPEG, WebP, TIFF, TGA, BMP, EXR, PFM or Radiance HDR picture",
               "convert it to one of those"}};
}

Bitmap read_bitmap(const std::filesystem::path& file) { return decode_bitmap(read_file(file), file); }

Image to_image(const Bitmap& bitmap) {
  if (bitmap.precision == Precision::kByte) return from_integers<std::uint8_t>(bitmap);
  if (bitmap.precision == Precision::kShort) return from_integers<std::uint16_t>(bitmap);
  if (bitmap.precision == Precision::kHalf) return from_reals<Imath::half>(bitmap);
  return from_reals<float>(bitmap);
}

}  // namespace sfumato
