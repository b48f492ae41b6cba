#pragma once

#include <vector>

#include "scene/animation/rig.hpp"

namespace sfumato {

/// Morphs and then skins the meshes of one node, at evenly spaced moments of a rig's time interval.
class Deformer {
 public:
  Deformer(const Model& model, const Rig& rig, int node);

  [[nodiscard]] bool skins(const Mesh& mesh) const { return !poses_[0].joints.empty() && !mesh.joint_sets.empty(); }
  /// The point of the model from which skinned vertices are measured. It is near them, which keeps floats precise.
  [[nodiscard]] const Point& anchor() const { return anchor_; }
  /// The mesh's shape at each moment. Empty if it is rigid.
  [[nodiscard]] std::vector<Deformation> deform(const Mesh& mesh) const;

  struct Pose {
    std::vector<double> weights;
    std::vector<Transform> joints;  ///< Each joint's map from the mesh at rest to positions relative to the anchor.
  };

 private:
  Point anchor_{};
  std::vector<Pose> poses_;
};

}  // namespace sfumato
