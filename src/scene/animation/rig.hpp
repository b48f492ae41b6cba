#pragma once

#include <array>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scene/animation/motion_path.hpp"

namespace sfumato {

/// A channel's value, as glTF defines it. `value` has room for one key's numbers.
void evaluate(const Channel& channel, double time, std::span<double> value);

/// A model's nodes during one interval of a clip, in the model's space. It refers to the model, and its paths to it.
/// For one thread at a time.
class Rig {
 public:
  /// `clip` may be null.
  Rig(const Model& model, const Clip* clip, const TimeInterval& interval);

  [[nodiscard]] const TimeInterval& interval() const { return interval_; }
  /// False only if the node and all its ancestors are sure to stand still.
  [[nodiscard]] bool moves(int node) const { return depths_[node] > 0; }
  [[nodiscard]] Transform transform(int node, double time) const;
  [[nodiscard]] MotionPath path(int node) const;

  [[nodiscard]] std::vector<double> morph_weights(int node, double time) const;
  /// The times inside the interval at which a node's morph weights have keys.
  [[nodiscard]] std::vector<double> morph_keys(int node) const;

 private:
  [[nodiscard]] const Channel* channel(int node, Animated property) const;
  [[nodiscard]] Transform local(int node, double time) const;
  void add_keys(int node, Animated property, std::vector<double>& keys) const;

  const Model& model_;
  TimeInterval interval_;
  std::unordered_map<int, std::array<const Channel*, 4>> channels_;  ///< By node, then by Animated.
  std::vector<int> depths_;                                          ///< How many of a node and its ancestors move.
  std::vector<Transform> at_open_;
  mutable std::map<std::pair<int, double>, Transform> cache_;  ///< By node and time, for some nodes of deep chains.
};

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
