#pragma once

#include <span>

namespace sfumato {

inline constexpr int kPoissonDiskPoints = 1024;

/// Points in the unit square, x then y, of which every prefix is a Poisson disk that wraps round. Made on first use.
std::span<const float> poisson_disk_table();

}  // namespace sfumato
