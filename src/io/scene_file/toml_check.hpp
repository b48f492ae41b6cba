#pragma once

#include <memory>

#include "io/scene_file/value.hpp"

namespace sfumato::scene_file {

/// Levels of brackets, and parts of a dotted key. No key needs more than four.
inline constexpr int kMostDepth = 16;

/// Refuses text that toml++ must not be given. Its recursion has no bound on a dotted key, and its behaviour is
/// undefined on a table with no name, and on some letters outside quotes. These are also the marks that word
/// processors and other languages' habits leave, which get their own words here.
void check_toml(const std::shared_ptr<const Source>& source);

}  // namespace sfumato::scene_file
