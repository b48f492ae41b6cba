#pragma once

#include <string>
#include <string_view>

#include "io/gltf/json.hpp"

namespace sfumato::gltf {

/// Decompresses a buffer view, as its EXT_meshopt_compression or KHR_meshopt_compression object describes.
std::string decode_meshopt(const Json& extension, std::string_view compressed);

}  // namespace sfumato::gltf
