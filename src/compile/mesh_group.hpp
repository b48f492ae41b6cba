#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "compile/cutout.hpp"
#include "compile/embree.hpp"
#include "compile/mesh.hpp"
#include "compile/poses.hpp"

namespace sfumato {

/// Meshes in one Embree scene.
class MeshGroup {
 public:
  /// Their materials must outlive the group.
  MeshGroup(RTCDevice device, std::span<const PosedMesh* const> meshes, const PoseTable& poses);

  struct Member {
    const CompiledMesh* mesh;
    bool is_baked;  ///< Its vertices are in the world. Otherwise Embree holds it as an instance.
  };

  /// In the order given.
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  /// By the id of an instance, or of a geometry that is in none.
  [[nodiscard]] const std::uint32_t* member_of_id() const { return member_of_id_.data(); }
  /// Whether some instance is there for only part of the shutter.
  [[nodiscard]] bool has_time_ranges() const { return member_of_id_.size() > members_.size(); }
  [[nodiscard]] RTCScene scene() const { return scene_.get(); }
  [[nodiscard]] const Bounds<float>& bounds() const { return bounds_; }

 private:
  struct Prototype {
    const CompiledMesh* mesh = nullptr;
    embree::Scene scene;
  };

  embree::Geometry make_geometry(const CompiledMesh& mesh, const Material& material);
  const Prototype& prototype_of(const PosedMesh& posed);
  void add_instance(const Prototype& prototype, const Motion& motion, const PoseTable& poses);
  void attach(const embree::Geometry& geometry);

  RTCDevice device_;
  std::deque<CompiledMesh> meshes_;
  std::deque<Cutout> cutouts_;
  std::map<std::pair<const void*, const Material*>, Prototype> prototypes_;
  embree::Scene scene_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> member_of_id_;
  Bounds<float> bounds_;
};

/// Builds on oneTBB's threads.
embree::Device make_embree_device();

}  // namespace sfumato
