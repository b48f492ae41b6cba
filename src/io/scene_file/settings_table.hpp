#pragma once

#include <string_view>

#include "io/scene_file/value.hpp"
#include "sfumato/scene.hpp"

namespace sfumato::scene_file {

/// Reads those options that are keys of the scene file's table of this name.
void read_options(Table& table, std::string_view table_name, Scene& scene);

/// What the scene has for those options.
Entries option_values(std::string_view table_name, const Scene& scene);

}  // namespace sfumato::scene_file
