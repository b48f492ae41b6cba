#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "sfumato/image.hpp"

namespace sfumato {

/// Writes the file whole or not at all: if this throws Error, or the process dies, an earlier file is still there.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Throws what write_file would for this path, and leaves any file there as it is.
void check_output_path(const std::filesystem::path& file);

/// The bytes that write_image would put in a file of this name.
std::string encode_image(const std::filesystem::path& file, const Image& image, const Display& display);

/// The bytes of sRGB that a PNG would hold: 4 channels with straight alpha, or 3 as that looks on a white page.
Bitmap to_bitmap(const Image& image, const Display& display, int channels);

}  // namespace sfumato
