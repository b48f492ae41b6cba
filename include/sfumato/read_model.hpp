#pragma once

#include <filesystem>
#include <memory>

#include "sfumato/error.hpp"
#include "sfumato/model.hpp"

namespace sfumato {

/// Reads a glTF, GLB, OBJ, PLY, STL, FBX, COLLADA, 3MF or OFF file, told apart by extension, in any case.
std::shared_ptr<const Model> read_model(const std::filesystem::path& file, const WarningHandler& warn = print_warning);

}  // namespace sfumato
