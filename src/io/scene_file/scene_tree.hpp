// An input and its overrides as one tree.
#pragma once

#include <filesystem>
#include <vector>

#include "io/scene_file/value.hpp"
#include "sfumato/load.hpp"

namespace sfumato::scene_file {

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
