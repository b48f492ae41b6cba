#pragma once

#include <span>
#include <vector>

#include "film/film.hpp"

namespace sfumato {

/// Distributes exactly `samples` more among the pixels, so that their totals come as near as they can to being in
/// proportion to `error_map`. Every pixel gets some fraction of the mean, since a few black samples do not show that it
/// has converged.
std::vector<std::uint32_t> allocate(std::span<const PixelAccumulator> sums, std::vector<float> error_map,
                                    std::uint64_t samples);

/// The mean samples a pixel that allocate must add to divide the mean squared error by `factor`, if each pixel's falls
/// as its count to the power of -`convergence`.
double samples_to_cut_error(std::span<const PixelAccumulator> sums, std::span<const float> error_map, double factor,
                            double convergence);

}  // namespace sfumato
