#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "sfumato/error.hpp"
#include "sfumato/model.hpp"

namespace sfumato {

/// Reads a glTF, GLB, OBJ, PLY, STL, FBX, COLLADA, 3MF or OFF file, told apart by extension, in any case.
///
/// The files that it names must be in or below its own folder, in a sibling such as `../textures`, or in or below one
/// of the `allowed` folders.
std::shared_ptr<const Model> read_model(const std::filesystem::path& file, const WarningHandler& warn = print_warning,
                                        const std::vector<std::filesystem::path>& allowed = {});

}  // namespace sfumato
