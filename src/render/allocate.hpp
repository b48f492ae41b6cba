#pragma once

#include <span>
#include <vector>

#include "trace/film.hpp"

namespace sfumato {

/// Shares out exactly `samples` more among the pixels, so that their totals come as near as they can to being in
/// proportion to `need`. Every pixel keeps a part of an even share: a few black samples never mean that it is done.
std::vector<std::uint32_t> allocate(std::span<const Tally> tallies, std::vector<float> need, std::uint64_t samples);

}  // namespace sfumato
