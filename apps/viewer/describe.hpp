// What the page needs to know, as JSON.
#pragma once

#include <string>

#include "sfumato/json.hpp"
#include "sfumato/render.hpp"

namespace sfumato::viewer {

/// The table of options, by name.
std::string describe_options();

/// A scene's `values` by the keys that change them, its `camera`, and its `contents`.
json::Members describe_scene(const Scene& scene, const WarningHandler& warn);

/// A picture's size, rays and noise.
json::Members describe_frame(const Frame& frame);

}  // namespace sfumato::viewer
