// Distributes whole frames over the ranks of a communicator, each to the first rank that is free.
#pragma once

#include <functional>
#include <vector>

#include "run_statistics.hpp"
#include "sfumato/long_render.hpp"

namespace sfumato::cli {

/// The frames that the leader says are still to do. Throws Error if a process has another `stamp` than the leader.
std::vector<int> agree_on_frames(Communicator& communicator, const std::vector<int>& frames, const std::string& stamp);

/// All processes call it with the same `frames`, and one of them calls `render` for each. The leader gets the sum of
/// the statistics. An interruption of any process stops them all, and the leader then throws Interrupted.
RunStatistics distribute_frames(Communicator& communicator, const std::vector<int>& frames,
                                const std::function<RunStatistics(int frame)>& render);

}  // namespace sfumato::cli
