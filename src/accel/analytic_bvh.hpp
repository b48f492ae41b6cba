// Analytic shapes have a BVH of their own. Testing one against a whole pack of rays costs a few cycles a ray, which is
// far less than a walk through the meshes' BVH.
#pragma once

#include <span>
#include <vector>

#include "geometry/pose_table.hpp"

namespace sfumato {

struct AnalyticShape {
  AnalyticShape(ShapeType shape_type, const Track<float>& shape_track, const PoseTable& poses, std::uint32_t shape_id);

  /// The cheapest intersection test that is right for this shape's motion.
  enum class Test : std::uint8_t {
    kBall,     ///< A round sphere that stands still or slides.
    kStill,    ///< A still shape, tested in its own space by `to_local`.
    kSliding,  ///< As kStill, once `drift` is taken off the ray.
    kPosed,    ///< Any motion: each lane inverts the pose at its own time.
  };

  ShapeType type;
  Test test = Test::kPosed;
  Track<float> track;
  std::uint32_t id;  ///< The number of its surface or emitter.
  Vec3<float> centre{};
  float radius = 0;
  Vec3<float> drift{};  ///< How far it moves over the whole shutter.
  Affine<float> to_local{};
  Bounds<float> bounds;
};

/// Nodes are stored in depth-first order. A leaf has shapes, and any other node has its children right after it.
struct AnalyticNode {
  Bounds<float> bounds;
  std::uint32_t first_shape = 0;
  std::uint32_t shape_count = 0;
  std::uint32_t skip = 0;  ///< The next node that is not below this one.
};

struct AnalyticBvhView {
  std::span<const AnalyticShape> shapes;
  std::span<const AnalyticNode> nodes;
};

/// A binary BVH over shapes, which a whole pack of rays walks together.
struct AnalyticBvh {
  AnalyticBvh() = default;
  explicit AnalyticBvh(std::vector<AnalyticShape> unordered);

  [[nodiscard]] AnalyticBvhView view() const { return {shapes, nodes}; }

  std::vector<AnalyticShape> shapes;
  std::vector<AnalyticNode> nodes;
};

}  // namespace sfumato
