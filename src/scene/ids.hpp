// The numbers of the id pass. They follow the order of objects, nodes and instances, whatever the frame shows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sfumato/scene.hpp"

namespace sfumato {

/// 0 is the sky's.
inline constexpr std::uint32_t kFirstId = 1;

/// One for each time that the node's parts are drawn. A shape also has one.
std::uint32_t count_ids(const Node& node);

/// By id. No two are the same.
std::vector<std::string> id_names(const Scene& scene);

}  // namespace sfumato
