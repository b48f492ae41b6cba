// The layout is that of the GIF89a specification (CompuServe 1990).
#include "cli/output/gif.hpp"

namespace sfumato::cli {

void clear_between_frames(std::string& gif) {
  constexpr std::size_t kHeaderBytes = 13;
  constexpr std::size_t kImageDescriptorBytes = 10;
  constexpr unsigned kGraphicControlLabel = 0xf9;
  constexpr unsigned kHasTransparency = 1;
  constexpr char kReservedIndex = '\xff';  // ffmpeg's palettegen keeps the last entry for transparency
  constexpr unsigned kRestoreBackground = 2 << 2;
  const auto byte = [&](std::size_t at) -> unsigned { return static_cast<unsigned char>(gif.at(at)); };
  const auto palette_bytes = [](unsigned flags) -> std::size_t { return (flags & 0x80) != 0 ? 6 << (flags & 7) : 0; };

  for (std::size_t at = kHeaderBytes + palette_bytes(byte(10)); byte(at) != ';'; ++at) {
    if (byte(at) == ',') {
      at += kImageDescriptorBytes + palette_bytes(byte(at + 9)) + 1;  // and the size of its LZW codes
    } else {
      if (byte(at + 1) == kGraphicControlLabel) {
        // Some players clear a frame that has no transparent index to an opaque colour.
        if ((byte(at + 3) & kHasTransparency) == 0) gif.at(at + 6) = kReservedIndex;
        gif.at(at + 3) = kRestoreBackground | kHasTransparency;
      }
      at += 2;
    }
    while (byte(at) != 0) at += 1 + byte(at);  // sub-blocks, each after its length
  }
}

}  // namespace sfumato::cli
