#include <tbb/parallel_for.h>

#include <algorithm>

#include "math/bounds.hpp"
#include "scene/animation/rig.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// A morph inside a moving skin bends each vertex's path, even if weights and joints both change steadily.
constexpr int kLeastStepsOfBoth = 17;
constexpr std::size_t kVerticesPerTask = 4096;

int count_morph_steps(const Rig& rig, int node) {
  int count = 1;
  const std::size_t targets = rig.morph_weights(node, rig.interval().open).size();
  for (std::size_t i = 0; i < targets; ++i) {
    const auto as_slide = [&](double time) { return Transform::translation({rig.morph_weights(node, time)[i], 0, 0}); };
    count = max(count, count_steps({as_slide, rig.morph_keys(node)}, rig.interval(), kMaxDeformationSteps));
  }
  return count;
}

int count_skin_steps(const Rig& rig, const Skin& skin) {
  Bounds<double> skeleton;
  for (const int joint : skin.joints) skeleton.add(rig.transform(joint, rig.interval().open).origin);
  int count = 1;
  for (const int joint : skin.joints) {
    MotionPath path = rig.path(joint);
    path.size = length(skeleton.size());
    count = max(count, count_steps(path, rig.interval(), kMaxDeformationSteps));
  }
  return count;
}

Point morphed(const Float3& rest, const Mesh& mesh, std::vector<Float3> MorphTarget::* attribute,
              const std::vector<double>& weights, std::size_t vertex) {
  Point value = cast<double>(to_vec(rest));
  for (std::size_t i = 0; i < min(weights.size(), mesh.morph_targets.size()); ++i) {
    const std::vector<Float3>& offsets = mesh.morph_targets[i].*attribute;
    if (weights[i] != 0 && !offsets.empty()) value += cast<double>(to_vec(offsets[vertex])) * weights[i];
  }
  return value;
}

/// Linear blend skinning. A vertex with no weights follows the first joint.
Transform skinning(const Mesh& mesh, const std::vector<Transform>& joints, std::size_t vertex) {
  Transform mean = joints[0];
  double total = 0;
  for (const std::vector<JointWeights>& set : mesh.joint_sets) {
    for (std::size_t i = 0; i < 4; ++i) {
      const double weight = set[vertex].weights[i];
      if (weight <= 0) continue;
      total += weight;
      mean = blend(mean, joints[set[vertex].joints[i]], weight / total);
    }
  }
  return mean;
}

Deformation in_pose(const Mesh& mesh, const Deformer::Pose& pose, bool skinned) {
  check_stop();
  Deformation result{mesh.positions, mesh.normals, mesh.tangents};
  const auto move_vertex = [&](std::size_t i) {
    check_stop_in_loop();
    const Transform map = skinned ? skinning(mesh, pose.joints, i) : Transform::identity();
    const Point position = morphed(mesh.positions[i], mesh, &MorphTarget::positions, pose.weights, i);
    result.positions[i] = to_array(cast<float>(map.point(position)));
    if (!mesh.normals.empty()) {
      const Point normal = morphed(mesh.normals[i], mesh, &MorphTarget::normals, pose.weights, i);
      result.normals[i] = to_array(cast<float>(normalize(map.normal(normal))));
    }
    if (!mesh.tangents.empty()) {
      const auto [x, y, z, hand] = mesh.tangents[i];
      const Point rest = morphed({x, y, z}, mesh, &MorphTarget::tangents, pose.weights, i);
      const Vec3<float> tangent = cast<float>(normalize(map.vector(rest)));
      result.tangents[i] = {tangent.x, tangent.y, tangent.z, map.determinant() < 0 ? -hand : hand};
    }
  };
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, mesh.positions.size(), kVerticesPerTask), [&](const auto& part) {
    for (std::size_t i = part.begin(); i < part.end(); ++i) move_vertex(i);
  });
  return result;
}

}  // namespace

Deformer::Deformer(const Model& model, const Rig& rig, int node) {
  check_stop();
  const Skin none;
  const Skin& skin = model.nodes[node].skin ? model.skins[*model.nodes[node].skin] : none;
  if (!skin.joints.empty()) anchor_ = rig.transform(skin.joints[0], rig.interval().open).origin;

  const int morph_steps = count_morph_steps(rig, node);
  const int skin_steps = count_skin_steps(rig, skin);
  const int count = std::max({morph_steps, skin_steps, min(morph_steps, skin_steps) > 1 ? kLeastStepsOfBoth : 1});
  for (int step = 0; step < count; ++step) {
    const double time = time_of_step(rig.interval(), step, count);
    Pose& pose = poses_.emplace_back(Pose{rig.morph_weights(node, time), {}});
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
      const Matrix& unbind = skin.inverse_bind_matrices.empty() ? kIdentity : skin.inverse_bind_matrices[i];
      pose.joints.push_back(Transform::translation(-anchor_) * rig.transform(skin.joints[i], time) * to_affine(unbind));
    }
  }
}

std::vector<Deformation> Deformer::deform(const Mesh& mesh) const {
  const auto has_weight = [](const Pose& pose) {
    return std::ranges::any_of(pose.weights, [](double weight) { return weight != 0; });
  };
  if (!skins(mesh) && (mesh.morph_targets.empty() || std::ranges::none_of(poses_, has_weight))) return {};

  const std::size_t vectors = poses_.size() * (mesh.positions.size() + mesh.normals.size() + mesh.tangents.size());
  require_memory(double(vectors * sizeof(Float3)), "a mesh that deforms while the shutter is open", {});
  std::vector<Deformation> steps(poses_.size());
  tbb::parallel_for(std::size_t{0}, steps.size(), [&](auto i) { steps[i] = in_pose(mesh, poses_[i], skins(mesh)); });
  // The joints that move may not be this mesh's.
  const auto is_as_first = [&](const Deformation& step) { return step == steps[0]; };
  if (std::all_of(steps.begin() + 1, steps.end(), is_as_first)) steps.resize(1);
  return steps;
}

}  // namespace sfumato
