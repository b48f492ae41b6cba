#pragma once

#include <filesystem>
#include <string_view>

#include "sfumato/image.hpp"

namespace sfumato {

/// As read_bitmap, for a picture that is already in memory. May be called from many threads at once.
Bitmap decode_bitmap(std::string_view bytes, const std::filesystem::path& name_for_errors);

}  // namespace sfumato
