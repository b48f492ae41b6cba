#pragma once

#include "io/scene_file/assets.hpp"
#include "io/scene_file/value.hpp"
#include "sfumato/material.hpp"

namespace sfumato::scene_file {

/// Reads one `[material.NAME]`. Its images arrive when the assets are read.
void read_material(const Value& value, Material& material, Assets& assets);

/// Whether a value of a material is the path of an image, and not a number or a colour.
bool names_a_file(const Value& value);

}  // namespace sfumato::scene_file
