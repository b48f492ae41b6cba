#pragma once

#include "math/vector.hpp"

namespace sfumato {

template <class F>
struct Ray {
  Vec3<F> origin;
  Vec3<F> direction;  ///< A unit vector.
  F time;             ///< From 0 to 1 over the shutter. All that the ray meets is where it is at that time.

  [[nodiscard]] Vec3<F> at(F distance) const { return origin + direction * distance; }
};

/// How far away suns and the environment count as being, in metres. Its square times any radiance fits in a float.
inline constexpr float kFarAway = 1e12f;

}  // namespace sfumato
