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

/// An override of `allow` adds to the folders, where others replace a value.
void apply_or_add(const Override& change, Value& tree);

/// Those of `render.allow`. Fails at one that does not exist.
Folders allowed_folders(Value& tree);

}  // namespace sfumato::scene_file
