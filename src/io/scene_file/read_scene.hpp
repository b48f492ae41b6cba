#pragma once

#include "io/scene_file/assets.hpp"
#include "io/scene_file/value.hpp"
#include "sfumato/scene.hpp"

namespace sfumato::scene_file {

/// Reads the tables of a scene file over what `scene` already holds. It asks `assets` for the models and images.
void read_scene(Table& root, Scene& scene, Assets& assets, const WarningHandler& warn);

}  // namespace sfumato::scene_file
