// The studio's environment maps, painted for a camera on the +Z side.
#pragma once

#include <memory>

#include "scene/animation/rotation.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

/// The unit vector that is `azimuth` degrees round from +Z toward +X, and `elevation` degrees up.
Point direction_at(double azimuth, double elevation);

/// A grey room with soft boxes. With the floor's bounce, white that faces the camera has a radiance of about 0.8.
std::shared_ptr<const Bitmap> paint_soft_boxes();

/// A clear sky, bright round the sun but without its disc, over ground of radiance `ground` that fades into haze.
std::shared_ptr<const Bitmap> paint_sky(const Point& toward_sun, const Rgb<double>& ground);

}  // namespace sfumato
