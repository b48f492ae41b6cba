// The textures of mesh files.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "io/model_files.hpp"
#include "sfumato/error.hpp"
#include "sfumato/material.hpp"

namespace sfumato {

/// Bitmaps by the names that a model gives them.
using Bitmaps = std::map<std::string, std::shared_ptr<const Bitmap>>;

/// Reads, all at once, each bitmap that is null. One that is missing, refused or unreadable stays null, with a warning.
void read_textures(Bitmaps& bitmaps, const ModelFiles& files, const std::filesystem::path& referrer,
                   const WarningHandler& warn);

/// The warning for a texture that could not be read.
Diagnostic texture_left_out(const Error& error);

/// Texture::uv_transform for a scale and an offset that are given for a v that runs up the picture.
inline std::array<Float3, 2> scaled_from_bottom_left(Float2 scale, Float2 offset) {
  return {Float3{scale[0], 0, offset[0]}, Float3{0, scale[1], 1 - scale[1] - offset[1]}};
}

/// Where a map of opacity keeps it: in alpha if there is one, and otherwise in its grey.
inline int opacity_channel(const Bitmap& bitmap) { return bitmap.channels % 2 == 0 ? 3 : 0; }

}  // namespace sfumato
