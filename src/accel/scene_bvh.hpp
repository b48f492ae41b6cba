// Decides which meshes go into the flat BVH and which become instances, and keeps their BVHs from frame to frame.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "accel/accel_view.hpp"
#include "accel/mesh_bvh.hpp"
#include "geometry/pose_table.hpp"

namespace sfumato {

/// One use of a mesh in a frame.
struct MeshUse {
  std::shared_ptr<const CompiledMesh> mesh;
  Track<float> track;
  std::uint32_t surface;
  float radius;  ///< Of points and lines, in the world.
  bool has_alpha;
};

class SceneBvh {
 public:
  /// Builds what the last frame did not have, and sets the meshes' part of `view`, which holds until the next call.
  void update(std::span<const MeshUse> uses, const PoseTable& poses, const BuildEffort& effort, AccelView& view);

 private:
  using MeshPointer = std::shared_ptr<const CompiledMesh>;

  /// Returns whether each use is in the flat BVH.
  std::vector<bool> update_flat(std::span<const MeshUse> uses, const PoseTable& poses, const BuildEffort& effort);
  void update_instances(std::span<const MeshUse* const> uses, const PoseTable& poses, const BuildEffort& effort);

  bool is_first_frame_ = true;
  std::vector<PlacedMesh> flat_meshes_;
  std::vector<std::uint32_t> flat_surfaces_;
  Bvh flat_;

  std::map<MeshPointer, Bvh> blases_;
  std::vector<BvhView> blas_views_;
  std::vector<Instance<float>> instances_;
  Bvh tlas_;
};

}  // namespace sfumato
