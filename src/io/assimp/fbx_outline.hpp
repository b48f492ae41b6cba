#pragma once

#include <filesystem>
#include <string_view>

namespace sfumato {

/// The bytes that the arrays of a binary FBX file inflate to; 0 for any other file. This look at its outline refuses at
/// once, and in plainer words than Assimp's, one that is cut off or nested without end.
double fbx_array_bytes(std::string_view bytes, const std::filesystem::path& file);

}  // namespace sfumato
