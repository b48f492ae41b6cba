#pragma once

#include <filesystem>
#include <string_view>

#include "sfumato/error.hpp"
#include "sfumato/model.hpp"

namespace sfumato {

/// `bytes` are the whole of `file`. Materials and textures are looked for beside it.
Model read_obj(std::string_view bytes, const std::filesystem::path& file, const WarningHandler& warn);
Model read_ply(std::string_view bytes, const std::filesystem::path& file, const WarningHandler& warn);
Model read_stl(std::string_view bytes, const std::filesystem::path& file, const WarningHandler& warn);
Model read_off(std::string_view bytes, const std::filesystem::path& file);

/// FBX, COLLADA and 3MF.
Model read_with_assimp(const std::filesystem::path& file, const WarningHandler& warn);

}  // namespace sfumato
