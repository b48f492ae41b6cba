#pragma once

#include <memory>
#include <vector>

#include "math/bounds.hpp"
#include "scene/posed_scene.hpp"

namespace sfumato {

/// What nearly every hit needs, in half a cache line. Embree reads its positions from here too.
template <class F>
struct Vertex {
  Vec3<F> position;
  F radius_or_u;   ///< Embree wants the radius of a point or a line here.
  Vec3<F> normal;  ///< Zero for a flat triangle.
  F v;
};

inline Vertex<float> blend(const Vertex<float>& from, const Vertex<float>& to, float share) {
  return {mix(from.position, to.position, share), from.radius_or_u, mix(from.normal, to.normal, share), from.v};
}

/// What only some meshes have.
template <class F>
struct VertexExtra {
  Rgb<F> color;
  Vec3<F> tangent;
  F handedness;  ///< 0 if there is no tangent.
  Vec2<F> second_uv;
};

inline constexpr VertexExtra<float> kNoExtra{{1, 1, 1}, {}, 0, {}};

struct CompiledMesh {
  /// `baked` is applied to every vertex, in double precision.
  CompiledMesh(const PosedMesh& posed, const Affine<double>& baked);

  [[nodiscard]] std::size_t primitives() const { return source->indices.size() / corners; }
  /// In the first step. A line repeats its last end, and a point itself.
  [[nodiscard]] std::size_t vertex_of(std::size_t primitive, std::uint32_t corner) const {
    return corners == 3 ? indices[3 * primitive + corner] : corners * primitive + min(corner, corners - 1);
  }

  std::shared_ptr<const Mesh> source;
  const std::uint32_t* indices;
  std::uint32_t corners;  ///< Of one primitive.
  std::uint32_t vertex_count;
  std::uint32_t steps;                     ///< Of deformation, evenly over the shutter.
  std::vector<Vertex<float>> vertices;     ///< Step after step.
  std::vector<VertexExtra<float>> extras;  ///< Likewise, or empty.
  bool mirrored;                           ///< Baking has turned the corners clockwise.
  Bounds<float> bounds;
  std::uint64_t serial;  ///< From 1. Unlike its address, no later mesh has the same.
};

}  // namespace sfumato
