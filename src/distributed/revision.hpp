// A release that changes what a scene looks like must not mix its samples with those that an earlier one stored.
#pragma once

#include <cstdint>

#include "sfumato/scene.hpp"

namespace sfumato {

/// The last revision of each part that changed a given scene's picture by more than noise.
struct Revisions {
  std::uint32_t transport = 1;  ///< The light transport: the value that the samples converge to.
  std::uint32_t studio = 1;     ///< All that is chosen for the user: framing, light, floor and exposure.

  bool operator==(const Revisions&) const = default;
};

/// `scene` is as the user gave it, before any studio is added.
Revisions revisions_of(const Scene& scene);

}  // namespace sfumato
