#pragma once

#include <vector>

#include "io/scene_file/assets.hpp"
#include "io/scene_file/value.hpp"
#include "sfumato/material.hpp"

namespace sfumato::scene_file {

/// Reads one `[material.NAME]`. Its images arrive when the assets are read.
void read_material(const Value& value, Material& material, Assets& assets);

/// The bitmaps of all the material's textures.
std::vector<const Bitmap*> bitmaps_of(const Material& material);

}  // namespace sfumato::scene_file
