#include <webp/decode.h>

#include "io/image/codecs.hpp"

namespace sfumato {

Bitmap decode_webp(std::string_view bytes, const std::filesystem::path& file) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) {
    throw damaged(file, "WebP", "its header cannot be read");
  }
  if (features.has_animation) throw unsupported(file, "an animated WebP file");

  const Size size = checked_size(features.width, features.height, file);
  constexpr std::size_t kRiffHeadBytes = 8;
  if (bytes.starts_with("RIFF"))
    require_length(bytes, kRiffHeadBytes + load<std::uint32_t>(data + 4, std::endian::little), file);
  Bitmap bitmap = blank_bitmap(size, features.has_alpha ? 4 : 3, Precision::kByte, file);
  const auto decode = features.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  const int stride = static_cast<int>(row_bytes(bitmap));
  if (decode(data, bytes.size(), row_of<std::uint8_t>(bitmap, 0), bitmap.texels.size(), stride) == nullptr) {
    throw damaged(file, "WebP", "its pixels cannot be read");
  }
  return bitmap;
}

}  // namespace sfumato
