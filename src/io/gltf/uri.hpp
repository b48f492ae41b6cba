#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/gltf/json.hpp"

namespace sfumato::gltf {

/// The file that a URI names, from `folder`; nothing for a data URI. Refuses every other scheme.
std::optional<std::filesystem::path> file_of(const Json& uri, const std::filesystem::path& folder);

/// The bytes that a data URI holds (RFC 2397).
std::string data_of(const Json& uri);

}  // namespace sfumato::gltf
