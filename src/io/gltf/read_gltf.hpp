#pragma once

#include <string_view>

#include "io/model_files.hpp"
#include "sfumato/error.hpp"
#include "sfumato/model.hpp"

namespace sfumato {

/// Reads the default scene of a glTF 2.0 file, as JSON or GLB. Every index and length in the result has been checked.
Model read_gltf(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn);

}  // namespace sfumato
