#pragma once

#include <string>
#include <vector>

#include "io/gltf/document.hpp"
#include "sfumato/model.hpp"

namespace sfumato::gltf {

/// One primitive of a glTF mesh, with only the vertices that it uses. It has no indices if there is nothing to draw.
Mesh read_primitive(Document& document, const Json& primitive);

/// The names of the attributes that read_primitive looks for.
std::vector<std::string> attributes_to_read(const Json& primitive);

/// Equal for primitives that read_primitive makes the same mesh of.
std::string geometry_signature(const Json& primitive);

}  // namespace sfumato::gltf
