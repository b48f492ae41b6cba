// Whole frames over the processes of a communicator, each to the first that is free.
#pragma once

#include <functional>
#include <vector>

#include "sfumato/long_render.hpp"
#include "tally.hpp"

namespace sfumato::cli {

/// The frames that the leader says are still to do. Throws Error if a process has another `stamp` than the leader.
std::vector<int> agree_on(Communicator& communicator, const std::vector<int>& frames, const std::string& stamp);

/// All processes call it with the same `frames`, and one of them calls `render` for each. The leader gets the sum of
/// the tallies. An interruption of any process stops them all, and the leader then throws Interrupted.
Tally deal(Communicator& communicator, const std::vector<int>& frames, const std::function<Tally(int frame)>& render);

}  // namespace sfumato::cli
