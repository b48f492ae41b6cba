#pragma once

#include <string>
#include <string_view>

#include "io/gltf/json.hpp"

namespace sfumato::gltf {

/// A buffer view's EXT_meshopt_compression or KHR_meshopt_compression object, which may be absent.
Json meshopt_of(const Json& view);

/// Decompresses a buffer view, as that object describes.
std::string decode_meshopt(const Json& extension, std::string_view compressed);

}  // namespace sfumato::gltf
