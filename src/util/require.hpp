// Refusing what is too large, before anything is allocated for it.
#pragma once

#include <cstdint>
#include <string_view>

#include "sfumato/error.hpp"

namespace sfumato {

/// Throws if there are more than `limit` of `items`, such as "triangles".
void require_at_most(double count, std::int64_t limit, std::string_view items, const Location& where);

/// Throws if `bytes` are more than this process may still take: under its address-space limit, its container's cap,
/// and the machine's memory and swap. `purpose` is such as "a picture of 100x100 pixels".
void require_memory(double bytes, std::string_view purpose, const Location& where);

}  // namespace sfumato
