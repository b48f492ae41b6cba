#pragma once

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "accel/alpha_test.hpp"
#include "accel/embree.hpp"
#include "geometry/compiled_mesh.hpp"
#include "geometry/pose_table.hpp"

namespace sfumato {

/// Meshes in one Embree scene.
class MeshBvh {
 public:
  explicit MeshBvh(RTCDevice device) : device_(device) {}

  /// Makes these its members, and builds only what it does not hold already. With `may_edit`, a change that leaves most
  /// of them alone gives each a tree of its own, so that the next such change need not build those again.
  void hold(std::span<const PosedMesh* const> meshes, const PoseTable& poses, bool may_edit);

  /// Members are in the order given.
  [[nodiscard]] const CompiledMesh& mesh(std::size_t member) const { return members_[member].blas->mesh; }
  /// Whether its vertices are in the world. Otherwise Embree holds it as an instance.
  [[nodiscard]] bool is_baked(std::size_t member) const { return members_[member].source.is_baked; }
  /// By the id of an instance, or of a geometry that is in none.
  [[nodiscard]] const std::uint32_t* member_of_id() const { return member_of_id_.data(); }
  /// Whether some instance is there for only part of the shutter.
  [[nodiscard]] bool has_time_ranges() const { return member_of_id_.size() > members_.size(); }
  [[nodiscard]] RTCScene scene() const { return scene_.get(); }
  [[nodiscard]] const Bounds<float>& bounds() const { return bounds_; }

 private:
  /// A mesh as Embree sees it.
  struct Blas {
    Blas(RTCDevice device, const PosedMesh& posed, const Affine<double>& baked);

    CompiledMesh mesh;
    Opacity opacity;
    std::optional<AlphaTest> alpha_test;
    embree::Geometry geometry;
    embree::Scene prototype;  ///< Of the geometry alone, if it has instances.
  };

  /// All that a member is built from.
  struct Source {
    const Mesh* mesh;
    Opacity opacity;
    bool is_baked;
    Motion motion;  ///< From the working origin.
    std::vector<Deformation> deformations;

    bool operator==(const Source&) const = default;
  };

  struct Member {
    Source source;
    std::shared_ptr<Blas> blas{};
    std::vector<embree::Geometry> instances{};
    Bounds<float> bounds{};
  };

  void build(Member& member, const PosedMesh& posed);
  std::shared_ptr<Blas> prototype_of(const PosedMesh& posed);
  void add_instances(Member& member);
  void attach_all(const std::vector<bool>& is_attached);

  RTCDevice device_;
  std::vector<Member> members_;
  std::unordered_multimap<const Mesh*, std::shared_ptr<Blas>> rigid_prototypes_;
  embree::Scene scene_;
  bool is_editable_ = false;
  std::vector<std::uint32_t> member_of_id_;
  Bounds<float> bounds_;
};

/// Builds on oneTBB's threads.
embree::Device make_embree_device();

}  // namespace sfumato
