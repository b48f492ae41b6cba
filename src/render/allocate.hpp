#pragma once

#include <span>
#include <vector>

#include "trace/film.hpp"

namespace sfumato {

/// Shares out exactly `samples` more among the pixels, so that their totals come as near as they can to being in
/// proportion to `need`. Every pixel keeps a part of an even share: a few black samples never mean that it is done.
std::vector<std::uint32_t> allocate(std::span<const Tally> tallies, std::vector<float> need, std::uint64_t samples);

/// The mean samples a pixel that allocate must add to divide the mean squared error by `factor`, if each pixel's falls
/// as its count to the power of -`convergence`.
double samples_to_cut_error(std::span<const Tally> tallies, std::span<const float> need, double factor,
                            double convergence);

}  // namespace sfumato
