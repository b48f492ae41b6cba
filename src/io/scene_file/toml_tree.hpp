#pragma once

#include <memory>

#include "io/scene_file/value.hpp"

namespace sfumato::scene_file {

inline constexpr const char* kBackslashRemedy = "write paths with / between folders, or in 'single quotes'";

/// The table that the source's TOML holds.
Value parse_toml(const std::shared_ptr<const Source>& source);

}  // namespace sfumato::scene_file
