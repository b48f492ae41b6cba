// An input and its overrides as one tree of Values, and that tree to and from TOML.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "io/scene_file/value.hpp"
#include "sfumato/load.hpp"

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

using Folders = std::vector<std::filesystem::path>;

bool is_scene_file(const std::filesystem::path& input);

/// A bare model gives the tree of a scene file with one object.
Value tree_of(const std::filesystem::path& input);

/// The full key that an option's name stands for. Other keys stand for themselves.
std::string key_for(const Override& change);

/// Puts the override's value into the tree, and makes any tables and lists on the way to it. It replaces the value that
/// is there, unless its option repeats.
void apply_override(const Override& change, Value& root);

/// The folders of `render.allow`. Fails at one that does not exist.
Folders allowed_folders(const Value& tree);

}  // namespace sfumato::scene_file
