#pragma once

#include <string>

#include "io/scene_file/value.hpp"

namespace sfumato::scene_file {

/// The TOML of a tree that has been read as a scene. Throws Error if it has text that a scene file cannot hold.
std::string write_toml(const Value& root);

}  // namespace sfumato::scene_file
