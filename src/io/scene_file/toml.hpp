// TOML text to a tree of Values, and back.
#pragma once

#include <memory>

#include "io/scene_file/value.hpp"

namespace sfumato::scene_file {

inline constexpr const char* kBackslashRemedy = "write paths with / between folders, or in 'single quotes'";

/// The most levels of brackets, and the most parts of a dotted key. No key needs more than four.
inline constexpr int kMostDepth = 16;

/// Refuses text that toml++ must not be given. Its recursion has no bound on a dotted key, and its behaviour is
/// undefined on a table with no name, and on some letters outside quotes. Word processors leave such letters, so
/// each gets a message of its own.
void check_toml(const std::shared_ptr<const Source>& source);

/// The table that the source's TOML holds.
Value parse_toml(const std::shared_ptr<const Source>& source);

/// The TOML of a tree that has been read as a scene. Throws Error if it has text that a scene file cannot hold.
std::string write_toml(const Value& root);

}  // namespace sfumato::scene_file
