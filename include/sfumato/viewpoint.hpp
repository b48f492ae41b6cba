#pragma once

#include <optional>

#include "sfumato/error.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

/// What the renderer makes of a scene's camera, at the middle of the first frame's shutter: also of one that is a
/// model's own, or that frames the geometry.
struct Viewpoint {
  Size size{};
  double time = 0;  ///< Seconds.
  Double3 position{};
  Double3 forward{0, 0, -1};  ///< This and `up` are unit vectors, at right angles.
  Double3 up{0, 1, 0};
  Projection projection = Projection::kPerspective;
  double view_width = 0;                 ///< Of the picture: at unit depth in perspective, in metres if orthographic.
  double focus_distance = 1;             ///< Along `forward`.
  std::optional<double> aim_distance{};  ///< To `look_at`, or to what is framed.
  bool has_studio_light = false;
  bool has_studio_floor = false;
};

/// Throws Error if the scene makes no sense.
Viewpoint viewpoint_of(const Scene& scene, const WarningHandler& warn = print_warning);

}  // namespace sfumato
