#pragma once

#include <cstdint>
#include <vector>

#include "sfumato/image.hpp"
#include "sfumato/settings.hpp"

namespace sfumato {

/// The points in the unit square that one pixel would get from `count` samples.
std::vector<Float2> pattern_points(Sampler sampler, int count, std::uint32_t seed = 0);

/// Three square panels side by side, each `side` pixels wide: `count` points of the pattern, their expected power
/// spectrum, and a zone plate sampled with it. Write it with Tonemap::kNone.
Image draw_pattern(Sampler sampler, int count = 256, int side = 512, std::uint32_t seed = 0);

}  // namespace sfumato
