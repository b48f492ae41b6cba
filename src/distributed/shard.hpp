// A shard is a render of the whole frame, with samples of its own and a part of the budget.
#pragma once

#include <cstdint>

#include "render/scheduler/budget.hpp"
#include "sfumato/settings.hpp"

namespace sfumato {

/// The part of `whole` that falls to the settings' shard; all of it if there is none.
Budget budget_of_shard(Budget whole, const Settings& settings);

/// The sampler's seed, which differs for each shard.
std::uint32_t seed_of(const Settings& settings);

}  // namespace sfumato
