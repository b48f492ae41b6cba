#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "io/decompression_guard.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

/// As read_bitmap, for a picture that is already in memory. May be called from many threads at once.
Bitmap decode_bitmap(std::string_view bytes, const std::filesystem::path& name_for_errors);

/// The rule for all models' textures: one that `decode` cannot read is null, and its Error goes to `leave_out`. Running
/// out of memory is still an error of the `model`.
std::shared_ptr<const Bitmap> decode_texture(const auto& decode, const auto& leave_out, MemoryGuard& memory,
                                             const std::filesystem::path& model) {
  std::shared_ptr<const Bitmap> bitmap;
  try {
    bitmap = std::make_shared<const Bitmap>(decode());
  } catch (const Error& error) {
    leave_out(error);
    return nullptr;
  }
  memory.note(bitmap->texels.size(), {model});
  return bitmap;
}

}  // namespace sfumato
