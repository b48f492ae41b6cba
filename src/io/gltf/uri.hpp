#pragma once

#include <string>

#include "io/gltf/json.hpp"

namespace sfumato::gltf {

/// Whether there is a URI, and it names a file and does not hold the bytes itself.
inline bool names_file(const Json& uri) { return uri && !uri.text().starts_with("data:"); }

/// The bytes that a data URI holds (RFC 2397).
std::string data_of(const Json& uri);

}  // namespace sfumato::gltf
