#pragma once

#include "scene/studio/framed_geometry.hpp"
#include "sfumato/error.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

/// A scene with nothing left to choose: it has a size, a camera and light, the same for all its frames.
struct ResolvedScene {
  Scene scene;
  /// The light comes from a model's own lamps, in units that exporters disagree on, so the renderer must meter it.
  bool needs_metering = false;
};

/// Checks the scene, frames its geometry if it has no camera, and adds the studio if it should have one.
ResolvedScene resolve_scene(const Scene& scene, const WarningHandler& warn);

/// What resolving one scene keeps for the next.
struct ResolveCache {
  Scene validated;  ///< The last scene that passed its checks.
  FramingCache framing;
};

/// As above, but quicker if the scene is much like the last one that was resolved with this cache.
ResolvedScene resolve_scene(const Scene& scene, const WarningHandler& warn, ResolveCache& cache);

}  // namespace sfumato
