// From radiance to what a screen shows, and back.
#pragma once

#include "math/vector.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

/// The colour on screen: exposed, tone-mapped and sRGB-encoded, in [0, 1]. Negative values and NaN count as 0.
Rgb<float> displayed(const Rgb<float>& radiance, const Display& display);

/// The radiance that `display` shows as this linear colour in [0, 1]. A colour that is too bright and saturated for
/// the tone map gets one nearby. White takes a radiance of 14 to 16, which would swamp an edge: see over_background.
Rgb<float> radiance_shown_as(const Rgb<float>& linear_screen_color, const Display& display);

/// The radiance of a premultiplied pixel in front of a linear screen colour. The two are blended as the screen shows
/// them, so that edges and shadows stay soft against white.
Rgb<float> over_background(const Float4& pixel, const Rgb<float>& linear_screen_color, const Display& display);

}  // namespace sfumato
