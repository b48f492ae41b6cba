// The files that a model names: textures and libraries of materials.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sfumato/error.hpp"
#include "sfumato/material.hpp"

namespace sfumato {

/// The file that `referrer` means by `name`, which may have backslashes, the wrong case, or a folder that was on
/// another machine.
std::optional<std::filesystem::path> find_companion(const std::filesystem::path& referrer, std::string_view name);

/// By the name that a model gives them.
using Bitmaps = std::map<std::string, std::shared_ptr<const Bitmap>>;

/// Reads, all at once, each bitmap that is null. One that is missing or unreadable stays null, with a warning.
void read_textures(Bitmaps& bitmaps, const std::filesystem::path& referrer, const WarningHandler& warn);

/// Texture::uv_transform for a scale and an offset that are given for a v that runs up the picture.
inline std::array<Float3, 2> scaled_from_bottom_left(Float2 scale, Float2 offset) {
  return {Float3{scale[0], 0, offset[0]}, Float3{0, scale[1], 1 - scale[1] - offset[1]}};
}

/// Where a map of opacity keeps it: in alpha if there is one, and otherwise in its grey.
inline int opacity_channel(const Bitmap& bitmap) { return bitmap.channels % 2 == 0 ? 3 : 0; }

}  // namespace sfumato
