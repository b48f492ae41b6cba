// The numbers of the id pass. They follow the order of objects, nodes and instances, whatever the frame shows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sfumato/scene.hpp"

namespace sfumato {

/// The id of the first object. 0 is the environment's.
inline constexpr std::uint32_t kFirstId = 1;

/// How many ids a node takes: one for each time that its parts are drawn. A shape also takes one.
std::uint32_t count_ids(const Node& node);

/// The name of each id. No two are the same.
std::vector<std::string> id_names(const Scene& scene);

}  // namespace sfumato
