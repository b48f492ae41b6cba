#pragma once

#include "io/scene_file/assets.hpp"
#include "io/scene_file/value.hpp"
#include "sfumato/scene.hpp"

namespace sfumato::scene_file {

/// Fills the scene from the tables of a scene file, but for its models and images, which it asks `assets` for.
void read_scene(Table& root, Scene& scene, Assets& assets, const WarningHandler& warn);

}  // namespace sfumato::scene_file
