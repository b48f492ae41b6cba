#pragma once

#include <tbb/parallel_for_each.h>

#include "color/tone_map.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

/// Makes the image opaque, if there is a `background`, which is then what the screen shows where it was clear.
inline void lay_over_background(Image& image, const std::optional<Color>& background, const Display& display) {
  if (!background) return;
  const auto over = [&](const Float4& pixel) { return over_background(pixel, to_vec(*background), display); };
  const Rgb<float> bare = over({});
  tbb::parallel_for_each(image.pixels, [&](Float4& pixel) {
    const auto [r, g, b] = pixel == Float4{} ? bare : over(pixel);
    pixel = {r, g, b, 1};
  });
}

}  // namespace sfumato
