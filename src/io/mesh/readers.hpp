#pragma once

#include <filesystem>
#include <string_view>

#include "io/model_files.hpp"
#include "sfumato/error.hpp"
#include "sfumato/model.hpp"

namespace sfumato {

// `bytes` are the whole of the model's file.
Model read_obj(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn);
Model read_ply(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn);
Model read_stl(std::string_view bytes, const std::filesystem::path& file, const WarningHandler& warn);
Model read_off(std::string_view bytes, const std::filesystem::path& file);
Model read_3mf(std::string_view bytes, const std::filesystem::path& file, const WarningHandler& warn);

/// FBX and COLLADA.
Model read_with_assimp(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn);

}  // namespace sfumato
