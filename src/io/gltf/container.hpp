#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace sfumato::gltf {

struct Chunks {
  std::string_view json{};
  std::optional<std::string_view> binary{};
};

/// Splits a GLB file. Anything else is taken to be all JSON.
Chunks split_chunks(std::string_view bytes, const std::filesystem::path& file);

}  // namespace sfumato::gltf
