#include <Imath/half.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cstdint>
#include <limits>
#include <vector>

#include "io/file.hpp"
#include "io/image/codecs.hpp"
#include "io/image/decode.hpp"
#include "io/parse.hpp"
#include "math/srgb.hpp"

namespace sfumato {
namespace {

constexpr std::int64_t kMostPixelsAcross = 65'500;
constexpr std::int64_t kMostPixels = 32'768LL * 16'384;

template <class Stored>
std::vector<float> srgb_table() {
  std::vector<float> table(std::size_t{std::numeric_limits<Stored>::max()} + 1);
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = decode_srgb(float(i) / float(table.size() - 1));
  return table;
}

/// `to_pixel` takes the stored red, green, blue and alpha. `opaque` stands in for a missing alpha.
template <class Stored, class ToPixel>
Image convert(const Bitmap& bitmap, Stored opaque, const ToPixel& to_pixel) {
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

Size checked_size(std::int64_t width, std::int64_t height, const std::filesystem::path& file) {
  if (width < 1 || height < 1) {
    throw Error{
        {{file}, fmt::format("a picture cannot be {}x{} pixels", width, height), "give it a size of at least 1x1"}};
  }
  if (width > kMostPixelsAcross || height > kMostPixelsAcross || width * height > kMostPixels) {
    throw Error{{{file},
                 fmt::format("a picture of {}x{} pixels is too large", width, height),
                 fmt::format("scale it down to {} pixels a side and {} in all", kMostPixelsAcross, kMostPixels)}};
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Bitmap blank_bitmap(Size size, int channels, Precision precision) {
  return {size, channels, precision, std::vector<std::byte>(pixel_count(size) * channels * channel_bytes(precision))};
}

Error damaged(const std::filesystem::path& file, std::string_view format, std::string_view reason) {
  return Error{
      {{file}, fmt::format("this {} file is cut off or damaged: {}", format, reason), "copy or export it again"}};
}

Bitmap decode_bitmap(std::string_view bytes, const std::filesystem::path& name_for_errors) {
  require_content(bytes, name_for_errors);
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes, name_for_errors);
  if (bytes.starts_with("\xff\xd8")) return decode_jpeg(bytes, name_for_errors);
  if (bytes.starts_with("RIFF") && bytes.substr(0, 12).ends_with("WEBP")) return decode_webp(bytes, name_for_errors);
  if (bytes.starts_with("\x76\x2f\x31\x01")) return decode_exr(bytes, name_for_errors);
  if (bytes.starts_with("PF") || bytes.starts_with("Pf")) return decode_pfm(bytes, name_for_errors);
  if (bytes.starts_with("#?")) return decode_hdr(bytes, name_for_errors);
  throw Error{{{name_for_errors},
               "this is not a PNG, JPEG, WebP, EXR, PFM or Radiance HDR picture",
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
