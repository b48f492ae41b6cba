#pragma once

#include <optional>

#include "io/scene_file/value.hpp"
#include "sfumato/scene.hpp"

namespace sfumato::scene_file {

/// Reads the placing keys of an object, a light or the camera. Empty if it has none.
std::optional<Placement> read_placement(Table& table);

}  // namespace sfumato::scene_file
