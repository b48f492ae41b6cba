// Portable float maps: a short text header, then floats, with rows from the bottom.
#include <fmt/format.h>

#include "io/image/codecs.hpp"
#include "io/parse.hpp"
#include "util/stop.hpp"

namespace sfumato {

Bitmap decode_pfm(std::string_view bytes, const std::filesystem::path& file) {
  std::string_view rest = bytes;
  const int channels = take_word(rest) == "PF" ? 3 : 1;
  const auto width = to_number<std::int64_t>(take_word(rest));
  const auto height = to_number<std::int64_t>(take_word(rest));
  const auto scale = to_number<double>(take_word(rest));
  if (!width || !height || !scale || rest.empty()) throw damaged(file, "PFM", "its header lacks a size or a scale");

  const Size size = checked_size(*width, *height, file);
  const std::size_t length = pixel_count(size) * channels * sizeof(float);
  rest.remove_prefix(rest.starts_with("\r\n") && rest.size() > length + 1 ? 2 : 1);
  require_length(bytes, bytes.size() - rest.size() + length, file);

  const std::endian order = *scale < 0 ? std::endian::little : std::endian::big;
  Bitmap bitmap = blank_bitmap(size, channels, Precision::kFloat, file);
  const char* next = rest.data();
  for (int y = size.height - 1; y >= 0; --y) {
    check_stop();
    auto* row = row_of<float>(bitmap, y);
    for (int i = 0; i < size.width * channels; ++i, next += sizeof(float)) row[i] = load<float>(next, order);
  }
  return bitmap;
}

std::string encode_pfm(const Image& image, bool is_marked) {
  const auto [width, height] = image.size;
  std::string bytes =
      fmt::format("PF\n{} {}\n{}{}", width, height, std::endian::native == std::endian::little ? "-" : "",
                  is_marked ? kMarkedPfmScale : "1.0\n");
  bytes.reserve(bytes.size() + image.pixels.size() * sizeof(Float3));
  for (std::size_t y = height; y-- > 0;) {
    for (int x = 0; x < width; ++x)
      bytes.append(reinterpret_cast<const char*>(&image.pixels[y * width + x]), sizeof(Float3));
  }
  return bytes;
}

}  // namespace sfumato
