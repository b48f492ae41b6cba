#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "math/vector.hpp"

namespace sfumato {

/// Cuts a polygon of n corners, seen along `normal`, into n - 2 triangles of indices into `corners`. They cover it
/// exactly even if it repeats corners, touches itself or is bridged to holes. If it crosses itself, some overlap.
std::vector<std::array<std::uint32_t, 3>> triangulate(std::span<const Vec3<double>> corners,
                                                      const Vec3<double>& normal);

}  // namespace sfumato
