// A shard is a render of the whole frame, with samples of its own and a part of the budget.
#pragma once

#include "render/integrator_settings.hpp"

namespace sfumato {

/// The part of `whole` that falls to the settings' shard; all of it if there is none.
Budget share_of(Budget whole, const Settings& settings);

std::uint32_t seed_of(const Settings& settings);

}  // namespace sfumato
