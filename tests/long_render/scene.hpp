#pragma once

#include <string_view>

namespace sfumato::test {

/// It has a model, a texture, a moving glass ball and a shadow catcher, so the film uses all its kinds of record. The
/// lamp under the floor gives path guiding something to learn.
inline constexpr std::string_view kLongScene = R"(
image.size = [64, 40]
render.denoise = false
camera = { position = [0, 2, 7], look_at = [0, 0.5, 0], f_stop = 1 }
environment.color = 0.2
material.glass = { transmission = 1, roughness = 0.2 }
material.tiles.color = { checker = [0.1, 0.9], scale = 4 }
light = [
  { type = "rectangle", size = [2, 2], position = [2, 4, 2], look_at = [0, 0, 0], strength = 10 },
  { type = "point", position = [0, -1, 3], strength = 20 },
]
object = [
  { name = "ball", shape = "sphere", radius = 0.7, position = [-1, 0.7, 0], velocity = [2, 0, 0], material = "glass" },
  { file = "wedge.obj", material = "tiles" },
  { shape = "plane", size = [20, 20], shadow_catcher = true },
]
)";
inline constexpr std::string_view kWedge = "v 0 0 0\nv 2 0 0\nv 0 2 -1\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

}  // namespace sfumato::test
