#pragma once

#include <vector>

#include "io/gltf/document.hpp"
#include "sfumato/material.hpp"

namespace sfumato::gltf {

/// These entries of `materials`, with their images decoded. An absent one gives glTF's default material.
std::vector<Material> read_materials(Document& document, const std::vector<Json>& entries);

/// Whether a primitive's material ignores alpha.
bool is_opaque(const Json& primitive);

}  // namespace sfumato::gltf
