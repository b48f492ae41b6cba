#include <webp/decode.h>

#include <algorithm>
#include <memory>

#include "io/image/codecs.hpp"
#include "util/stop.hpp"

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
  const std::unique_ptr<WebPIDecoder, void (*)(WebPIDecoder*)> decoder{
      WebPINewRGB(features.has_alpha ? MODE_RGBA : MODE_RGB, row_of<std::uint8_t>(bitmap, 0), bitmap.texels.size(),
                  static_cast<int>(row_bytes(bitmap))),
      WebPIDelete};
  if (!decoder) throw std::bad_alloc{};
  constexpr std::size_t kBytesPerStep = 1 << 18;
  VP8StatusCode status = VP8_STATUS_SUSPENDED;
  for (std::size_t given = 0; status == VP8_STATUS_SUSPENDED && given < bytes.size();) {
    check_stop();
    given = std::min(given + kBytesPerStep, bytes.size());
    status = WebPIUpdate(decoder.get(), data, given);
  }
  if (status != VP8_STATUS_OK) throw damaged(file, "WebP", "its pixels cannot be read");
  return bitmap;
}

}  // namespace sfumato
