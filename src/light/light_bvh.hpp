// The emitters that next-event estimation samples, and the light BVH that chooses among them. The BVH has many roots.
#pragma once

#include <vector>

#include "light/light_bounds.hpp"
#include "math/track.hpp"

namespace sfumato {

namespace emitter_flag {
// Exactly one of these six gives the emitter's type.
inline constexpr std::uint32_t kFlat = 1 << 0;
inline constexpr std::uint32_t kSphere = 1 << 1;
inline constexpr std::uint32_t kPoint = 1 << 2;
inline constexpr std::uint32_t kSun = 1 << 3;
inline constexpr std::uint32_t kEnvironment = 1 << 4;
inline constexpr std::uint32_t kTriangle = 1 << 5;

inline constexpr std::uint32_t kDisk = 1 << 6;  ///< A flat one is otherwise a rectangle.
inline constexpr std::uint32_t kTwoSided = 1 << 7;
inline constexpr std::uint32_t kTextured = 1 << 8;
inline constexpr std::uint32_t kVisible = 1 << 9;  ///< The camera sees it.
inline constexpr std::uint32_t kInBvh = 1 << 10;   ///< If not, it is too dark to sample, and only rays find it.
}  // namespace emitter_flag

template <class F>
struct Emitter {
  Rgb<F> strength;
  Uint<F> flags;
  Track<F> track;
  F inner, outer;              ///< The cosines of a spot. A sun keeps the height of its cap in `inner`.
  Uint<F> surface, primitive;  ///< Where a triangle emitter is in the scene.
  Uint<F> root;                ///< The root of the light BVH that it is under.
  Uint<F> bit_trail;           ///< The way down from there, lowest bit first: 0 for a first child, 1 for a second.
};

/// Scoring a root across lanes takes no gather, so it pays to score this many rather than walk down to them.
inline constexpr std::size_t kMaxRoots = 128;

struct LightBvh {
  std::vector<Emitter<float>> emitters;
  std::vector<LightBvhNode<float>> nodes;  ///< The roots come first.
  std::uint32_t roots = 0;
};

/// The leaves of one lamp or emissive mesh.
using LightSource = std::vector<LightBvhNode<float>>;

/// Gives each source a tree of its own while they are few.
LightBvh build_light_bvh(std::vector<Emitter<float>> emitters, std::vector<LightSource> sources);

}  // namespace sfumato
