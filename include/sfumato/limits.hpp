// Input past these is refused before memory is taken for it. docs/limits.md explains them.
#pragma once

#include <cstdint>

namespace sfumato::limits {

/// Of the picture that is rendered.
inline constexpr std::int64_t kPictureSide = 32'768;
inline constexpr std::int64_t kPicturePixels = 16'384LL * 16'384;

/// Of one texture or map.
inline constexpr std::int64_t kTextureSide = 65'500;
inline constexpr std::int64_t kTexturePixels = 32'768LL * 16'384;

/// Triangles, lines and points in the meshes of one model, each mesh counted once; and its vertices likewise.
inline constexpr std::int64_t kPrimitives = 500'000'000;

/// Uses of meshes in one scene.
inline constexpr std::int64_t kInstances = 50'000'000;

/// Levels of nodes in a model.
inline constexpr std::int64_t kNesting = 1000;

/// All that the compressed or sparse parts of one model expand to, apart from its textures.
inline constexpr std::int64_t kExpandedBytes = std::int64_t{8} << 30;

}  // namespace sfumato::limits
