// Each picture format, between bytes and pixels. `file` is only named in errors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "io/parse.hpp"
#include "sfumato/error.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

inline constexpr std::string_view kExrSignature = "\x76\x2f\x31\x01";

/// A PFM has no place for a comment, so this way to write its scale of 1 marks it as Sfumato's.
inline constexpr std::string_view kMarkedPfmScale = "1.000000000\n";

Bitmap decode_png(std::string_view bytes, const std::filesystem::path& file);
Bitmap decode_jpeg(std::string_view bytes, const std::filesystem::path& file);
Bitmap decode_webp(std::string_view bytes, const std::filesystem::path& file);
Bitmap decode_exr(std::string_view bytes, const std::filesystem::path& file);
Bitmap decode_pfm(std::string_view bytes, const std::filesystem::path& file);
Bitmap decode_hdr(std::string_view bytes, const std::filesystem::path& file);
Bitmap decode_tiff(std::string_view bytes, const std::filesystem::path& file);
Bitmap decode_bmp(std::string_view bytes, const std::filesystem::path& file);
Bitmap decode_tga(std::string_view bytes, const std::filesystem::path& file);

/// TGA has no signature, and is known by a header that makes sense.
bool looks_like_tga(std::string_view bytes);

/// These take bytes of sRGB: three channels, or for PNG also four. Any `note` becomes the file's comment.
std::string encode_png(const Bitmap& bitmap, const std::string& note);
std::string encode_jpeg(const Bitmap& bitmap, const std::filesystem::path& file, const std::string& note);

std::string encode_exr(const Image& image, const std::string& note);
std::string encode_pfm(const Image& image, bool is_marked);
std::string encode_hdr(const Image& image, const std::string& note);

/// Throws if a picture has no pixels or too many.
Size checked_size(std::int64_t width, std::int64_t height, const std::filesystem::path& file);

/// Throws if the file is shorter than `least`: what its pixels would take at the best that their compression can do.
void require_length(std::string_view bytes, std::size_t least, const std::filesystem::path& file);

/// Throws if there is not this much memory left.
void require_picture_memory(Size size, double bytes_per_pixel, const std::filesystem::path& file);

/// A bitmap of zeros. Throws if there is not enough memory for it.
Bitmap blank_bitmap(Size size, int channels, Precision precision, const std::filesystem::path& file);

/// Drops the last channel.
Bitmap without_alpha(Bitmap bitmap);

/// Drops an alpha that is 0 throughout: programs leave that in a channel that they do not use.
Bitmap without_unused_alpha(Bitmap bitmap);

constexpr std::size_t pixel_count(Size size) { return static_cast<std::size_t>(size.width) * size.height; }

constexpr std::size_t channel_bytes(Precision precision) {
  return precision == Precision::kByte ? 1 : precision == Precision::kFloat ? 4 : 2;
}
inline std::size_t texel_bytes(const Bitmap& bitmap) { return bitmap.channels * channel_bytes(bitmap.precision); }
inline std::size_t row_bytes(const Bitmap& bitmap) { return bitmap.size.width * texel_bytes(bitmap); }

/// The start of a row, as the type that a library wants.
template <class T>
T* row_of(Bitmap& bitmap, std::size_t y) {
  return reinterpret_cast<T*>(bitmap.texels.data() + y * row_bytes(bitmap));
}
template <class T>
const T* row_of(const Bitmap& bitmap, std::size_t y) {
  return reinterpret_cast<const T*>(bitmap.texels.data() + y * row_bytes(bitmap));
}

/// The error for a file that starts as `format` does, and then goes wrong.
Error damaged(const std::filesystem::path& file, std::string_view format, std::string_view reason);

/// The error for a valid file of a `kind` that is not read, such as "a GIF picture".
Error unsupported(const std::filesystem::path& file, std::string_view kind);

/// Cuts a picture's rows into bands, encodes those side by side, and hands each to `append` in order. Only a few are
/// held at a time. `encode` takes a band's first row, and the one after its last.
void encode_in_bands(int height, int rows_in_band, const std::function<std::string(int, int)>& encode,
                     const std::function<void(const std::string&)>& append);

}  // namespace sfumato
