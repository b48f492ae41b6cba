// A mesh as the kernels read it, in its own space. All uses of a rigid mesh share one.
#pragma once

#include <cstdint>
#include <memory>

#include "math/bounds.hpp"
#include "scene/posed_scene.hpp"
#include "util/page_array.hpp"

namespace sfumato {

/// The attributes that nearly every hit needs, in half a cache line.
template <class F>
struct Vertex {
  Vec3<F> position;
  F u;
  Vec3<F> normal;  ///< Zero for a flat triangle.
  F v;
};

/// The attributes that only some meshes have.
template <class F>
struct VertexExtra {
  Rgb<F> color;
  Vec3<F> tangent;
  F handedness;  ///< 0 if there is no tangent.
  Vec2<F> second_uv;
};

inline constexpr VertexExtra<float> kNoExtra{{1, 1, 1}, {}, 0, {}};

struct MeshView {
  const std::uint32_t* indices = nullptr;
  const Vertex<float>* vertices = nullptr;     ///< All those of the first step, then of the next.
  const VertexExtra<float>* extras = nullptr;  ///< Likewise, or null.
  std::uint32_t corners = 3;                   ///< Of one primitive: 1 for a point, 2 for a line.
  std::uint32_t vertex_count = 0;              ///< In one step.
  std::uint32_t steps = 1;                     ///< Of deformation, evenly spaced over the shutter.

  /// In the first step. A line repeats its last end, and a point itself.
  [[nodiscard]] std::size_t vertex_of(std::size_t primitive, std::uint32_t corner) const {
    return indices[corners * primitive + min(corner, corners - 1)];
  }

  /// Where a corner is at `time`, from 0 to 1 over the shutter.
  [[nodiscard]] Vec3<float> position_at(std::size_t primitive, std::uint32_t corner, float time) const {
    const Vertex<float>* vertex = &vertices[vertex_of(primitive, corner)];
    if (steps == 1) return vertex->position;
    const float place = time * to_float(steps - 1);
    const std::uint32_t step = min(to_uint(place), steps - 2);
    vertex += std::size_t{step} * vertex_count;
    return mix(vertex->position, vertex[vertex_count].position, place - to_float(step));
  }
};

class CompiledMesh {
 public:
  explicit CompiledMesh(const PosedMesh& posed);

  [[nodiscard]] std::size_t primitives() const { return source->indices.size() / view.corners; }

  std::shared_ptr<const Mesh> source;
  MeshView view;
  Vec3<double> origin{};  ///< Taken off each position, so that a mesh far from its file's origin keeps its precision.
  Bounds<float> bounds;   ///< Of the positions in all steps, without the radius of points and lines.

 private:
  PageArray<Vertex<float>> vertices_;
  PageArray<VertexExtra<float>> extras_;
};

}  // namespace sfumato
