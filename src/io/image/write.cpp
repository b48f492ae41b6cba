#include <fmt/format.h>
#include <sys/xattr.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "color/tone_map.hpp"
#include "io/file.hpp"
#include "io/image/codecs.hpp"
#include "sfumato/output.hpp"

namespace sfumato {
namespace {

constexpr const char* kNoteAttribute = "user.comment";
constexpr std::size_t kLongestNote = 256;

/// A threshold for each pixel, from the R2 sequence (Roberts 2018), whose neighbours differ as in blue noise. It keeps
/// clear of 0 and 1, so that a value that a byte holds exactly is left alone.
float dither(std::uint32_t x, std::uint32_t y) {
  const std::uint32_t fraction = x * 3242174889U + y * 2447445414U;
  return mix(0.02f, 0.98f, to_float(fraction >> 8) * 0x1p-24f);
}

/// Dithers a value to a byte. What rounds to white is not dithered, since tone maps only come near white.
std::uint8_t to_byte(float value, float threshold) {
  const float level = 255 * value;
  return level > 254.5f ? 255 : static_cast<std::uint8_t>(level + threshold);
}

bool is_opaque(const Image& image) {
  return std::ranges::all_of(image.pixels, [](const Float4& pixel) { return to_byte(saturate(pixel[3]), 0) == 255; });
}

enum class Format : std::uint8_t { kPng, kJpeg, kExr, kPfm, kHdr };

Format format_of(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".png") return Format::kPng;
  if (extension == ".jpg" || extension == ".jpeg") return Format::kJpeg;
  if (extension == ".exr") return Format::kExr;
  if (extension == ".pfm") return Format::kPfm;
  if (extension == ".hdr") return Format::kHdr;
  throw Error{{{file},
               extension.empty() ? "the name has no extension to tell the format by"
                                 : fmt::format("cannot write '{}' pictures", extension),
               "end the name in .png or .jpg for display, or in .exr, .pfm or .hdr for linear radiance"}};
}

}  // namespace

/// Bytes of sRGB: with straight alpha if there are four channels, and otherwise as that looks on a white page.
Bitmap to_bitmap(const Image& image, const Display& display, int channels) {
  if (channels != 3) channels = 4;
  Bitmap bitmap = blank_bitmap(image.size, channels, Precision::kByte, {});
  tbb::parallel_for(0, image.size.height, [&](int y) {
    auto* texel = row_of<std::uint8_t>(bitmap, y);
    for (int x = 0; x < image.size.width; ++x, texel += channels) {
      const Float4& pixel = image.pixels[static_cast<std::size_t>(y) * image.size.width + x];
      const float alpha = saturate(pixel[3]);
      Rgb<float> color = displayed(Rgb<float>{pixel[0], pixel[1], pixel[2]} / max(alpha, kTiny), display);
      if (channels == 3) color = mix(splat(1.f), color, alpha);

      const Float4 values{color.x, color.y, color.z, alpha};
      for (int channel = 0; channel < channels; ++channel) texel[channel] = to_byte(values[channel], dither(x, y));
    }
  });
  return bitmap;
}

std::string encode_image(const std::filesystem::path& file, const Image& image, const Display& display,
                         const std::string& note) {
  const auto [width, height] = checked_size(image.size.width, image.size.height, file);
  if (image.pixels.size() != pixel_count(image.size)) {
    throw Error{{{file},
                 fmt::format("a picture of {}x{} has {} pixels", width, height, image.pixels.size()),
                 "give it width times height of them"}};
  }
  const Format format = format_of(file);
  if (format == Format::kPng) return encode_png(to_bitmap(image, display, is_opaque(image) ? 3 : 4), note);
  if (format == Format::kJpeg) return encode_jpeg(to_bitmap(image, display, 3), file, note);
  if (format == Format::kExr) return encode_exr(image, note);
  return format == Format::kPfm ? encode_pfm(image, !note.empty()) : encode_hdr(image, note);
}

void write_image(const std::filesystem::path& file, const Image& image, const Display& display) {
  write_file(file, encode_image(file, image, display));
}

void write_image(const std::filesystem::path& file, const Image& image, const Display& display,
                 const std::string& note) {
  write_file(file, encode_image(file, image, display, note));
  if (format_of(file) == Format::kPfm && !note.empty())
    setxattr(file.c_str(), kNoteAttribute, note.data(), note.size(), 0);
}

bool has_note(const std::filesystem::path& file, const std::string& note) {
  if (!std::filesystem::exists(file)) return false;
  // Each format keeps its comment as plain text.
  if (format_of(file) != Format::kPfm) return read_file(file).find(note) != std::string::npos;
  std::string found(note.size() + kLongestNote, '\0');
  return getxattr(file.c_str(), kNoteAttribute, found.data(), found.size()) >= 0 && found.starts_with(note);
}

void check_image_path(const std::filesystem::path& file) {
  check_output_path(file);
  format_of(file);
}

}  // namespace sfumato
