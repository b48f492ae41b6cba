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

/// Of one concave polygon.
inline constexpr std::int64_t kConcaveCorners = 20'000;

/// Uses of meshes in one scene.
inline constexpr std::int64_t kInstances = 50'000'000;

/// Triangles with emission in one scene, counted for each instance.
inline constexpr std::int64_t kGlowingTriangles = 200'000'000;

/// The span of all that is in a scene and its camera, along any axis. Its square must fit in a float.
inline constexpr double kSceneSpan = 1e15;

/// Levels of nodes in a model.
inline constexpr std::int64_t kNesting = 1000;

/// What a model that is compressed, sparse or repeats its parts may unpack to, apart from its textures:
/// kDecompressedBytesForAnyFile and kDecompressionRatio times the size of its files, up to kDecompressedBytes.
inline constexpr std::int64_t kDecompressedBytes = std::int64_t{8} << 30;
inline constexpr std::int64_t kDecompressedBytesForAnyFile = std::int64_t{256} << 20;
inline constexpr std::int64_t kDecompressionRatio = 1000;

/// How long loading and building may go on after Settings::time has run out, so that a short time still gives a picture
/// of an ordinary model.
inline constexpr double kGraceSeconds = 3;

}  // namespace sfumato::limits
