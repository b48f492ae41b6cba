#pragma once

#include "io/scene_file/value.hpp"
#include "sfumato/load.hpp"

namespace sfumato::scene_file {

/// The full key that an option's name stands for. Other keys stand for themselves.
std::string key_for(const Override& change);

/// Puts the override's value into the tree, and makes any tables and lists on the way to it.
void apply_override(const Override& change, Value& root);

}  // namespace sfumato::scene_file
