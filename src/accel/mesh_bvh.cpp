#include "accel/mesh_bvh.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "accel/bvh_builder.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// Spatial splits add at most this many pieces for each triangle. They are tried where boxes overlap by the second
/// figure times the triangles over the rays, as a fraction of the scene's area: there, the rays saved repay the search.
constexpr double kMaxExtraPieces = 0.4;
constexpr double kOverlapToRepay = 0.15;
constexpr double kMinRaysToSplitTriangle = 10;

constexpr double kBvhBytesPerPrimitive = 76;

/// One mesh of a BVH. A BLAS has one, with the identity as its pose.
struct Source {
  const CompiledMesh* mesh;
  Affine<float> pose;
  bool has_alpha;

  /// An instance's leaf test applies the pose by the same arithmetic, so the two kinds of BVH give the very same hits.
  [[nodiscard]] Triangle corners(std::size_t primitive, std::size_t step) const {
    const MeshView& view = mesh->view;
    const auto corner = [&](int i) {
      return pose.point(view.vertices[step * view.vertex_count + view.vertex_of(primitive, i)].position);
    };
    return {corner(0), corner(1), corner(2)};
  }

  [[nodiscard]] Bounds<float> box_of(const Triangle& corners) const {
    const Bounds<float> box = bounds_of_triangle(corners);
    return widened(box, rounding_margin(box) + splat(mesh->view.corners < 3 ? mesh->source->radius : 0));
  }
};

class MeshBvhBuilder {
 public:
  MeshBvhBuilder(std::vector<Source> sources, const BuildOptions& options)
      : sources_(std::move(sources)), options_(options), steps_(sources_.front().mesh->view.steps) {
    for (const Source& source : sources_) starts_.push_back(starts_.back() + source.mesh->primitives());
  }

  Bvh build(double rays) {
    const auto count = static_cast<double>(starts_.back());
    const bool splits =
        steps_ == 1 && sources_.front().mesh->view.corners == 3 && rays > kMinRaysToSplitTriangle * count;
    const double room = splits ? (1 + kMaxExtraPieces) * count + options_.width : count;
    require_memory(room * steps_ * kBvhBytesPerPrimitive, "the meshes", {});
    PageArray<PrimitiveBox> boxes{static_cast<std::size_t>(room)};
    fill_boxes(boxes.data());
    options_.triangle_of = [this](const PrimitiveId& id) { return sources_[id.mesh].corners(id.primitive, 0); };
    options_.min_overlap = splits ? static_cast<float>(kOverlapToRepay * count / rays) : 1;
    topology_ = build_topology(boxes.span(), starts_.back(), options_);

    // The boxes are four times the size of their ids, and go before the leaves take their memory.
    for (const auto& leaf : topology_.leaves) leaf_starts_.push_back(leaf_starts_.back() + leaf.size());
    const PageArray<PrimitiveId> ids{leaf_starts_.back()};
    tbb::parallel_for(std::size_t{0}, leaf_count(), [&](std::size_t leaf) {
      std::ranges::transform(topology_.leaves[leaf], &ids[leaf_starts_[leaf]], &PrimitiveBox::id);
    });
    check_stop();
    topology_.leaves = {};
    boxes = {};
    const std::size_t node_words = topology_.nodes.size(), leaf_words = leaf_count() * kLeafRows * options_.width;
    Bvh bvh{PageArray<float>{steps_ * node_words}, PageArray<float>{steps_ * leaf_words}, {}};
    bvh.view = {bvh.nodes.data(), bvh.leaves.data(),    node_words,      leaf_words,
                topology_.root,   topology_.stack_size, topology_.bounds};
    mark_alpha(ids.span(), bvh.view.root);
    for (std::size_t step = 0; step < steps_; ++step) {
      std::ranges::copy(topology_.nodes, &bvh.nodes[step * node_words]);
      const std::vector<Bounds<float>> leaf_bounds = fill_leaves(ids.span(), step, &bvh.leaves[step * leaf_words]);
      check_stop();
      if (steps_ > 1) bvh.view.bounds.add(refit(bvh.view.root, &bvh.nodes[step * node_words], leaf_bounds));
    }
    return bvh;
  }

 private:
  [[nodiscard]] std::size_t leaf_count() const { return leaf_starts_.size() - 1; }

  [[nodiscard]] std::span<const PrimitiveId> ids_in_leaf(std::span<const PrimitiveId> ids, std::size_t leaf) const {
    return ids.subspan(leaf_starts_[leaf], leaf_starts_[leaf + 1] - leaf_starts_[leaf]);
  }

  /// One for each primitive, where it is in the middle step.
  void fill_boxes(PrimitiveBox* boxes) const {
    tbb::parallel_for(tbb::blocked_range<std::size_t>{0, starts_.back(), kBoxesPerTask}, [&](const auto& range) {
      check_stop();
      auto mesh = static_cast<std::uint32_t>(std::ranges::upper_bound(starts_, range.begin()) - starts_.begin() - 1);
      for (std::size_t number = range.begin(); number < range.end(); ++number) {
        while (number >= starts_[mesh + 1]) ++mesh;
        const PrimitiveId id{mesh, static_cast<std::uint32_t>(number - starts_[mesh])};
        boxes[number] = {sources_[mesh].box_of(sources_[mesh].corners(id.primitive, steps_ / 2)), id};
      }
    });
    check_stop();
  }

  void mark_alpha(std::span<const PrimitiveId> ids, std::uint32_t& root) {
    if (std::ranges::none_of(sources_, &Source::has_alpha)) return;
    const auto marked = [&](std::uint32_t ref) {
      const auto has_alpha = [&](const PrimitiveId& id) { return sources_[id.mesh].has_alpha; };
      const bool is_leaf = kind_of_ref(ref) == options_.leaf_kind;
      return is_leaf && std::ranges::any_of(ids_in_leaf(ids, ref >> kRefIndexShift), has_alpha) ? ref | kRefHasAlpha
                                                                                                : ref;
    };
    root = marked(root);
    for_each_child(topology_.nodes, options_.width, marked);
  }

  /// Returns the leaves' bounds if the mesh deforms. A lane with no primitive has corners that are not numbers.
  std::vector<Bounds<float>> fill_leaves(std::span<const PrimitiveId> ids, std::size_t step, float* leaves) const {
    const std::size_t width = options_.width;
    std::vector<Bounds<float>> bounds(steps_ > 1 ? leaf_count() : 0);
    tbb::parallel_for(std::size_t{0}, leaf_count(), [&](std::size_t index) {
      float* const leaf = leaves + index * kLeafRows * width;
      std::fill_n(leaf, kLeafRows * width, std::numeric_limits<float>::quiet_NaN());
      const std::span<const PrimitiveId> own = ids_in_leaf(ids, index);
      for (std::size_t lane = 0; lane < own.size(); ++lane) {
        const PrimitiveId& id = own[lane];
        // Two pieces of one triangle may come to one leaf.
        if (std::ranges::find(own.first(lane), id) != own.begin() + lane) continue;
        const Triangle corners = sources_[id.mesh].corners(id.primitive, step);
        const auto rows = std::bit_cast<std::array<float, kIdRow>>(corners);
        for (std::size_t row = 0; row < rows.size(); ++row) leaf[row * width + lane] = rows[row];
        std::memcpy(leaf + kIdRow * width + 2 * lane, &id, sizeof id);
        if (steps_ > 1) bounds[index].add(sources_[id.mesh].box_of(corners));
      }
    });
    return bounds;
  }

  /// Fits the boxes below `ref` to one step of a deformation, and returns their union.
  Bounds<float> refit(std::uint32_t ref, float* nodes, std::span<const Bounds<float>> leaf_bounds) const {
    if (kind_of_ref(ref) == options_.leaf_kind) return leaf_bounds[ref >> kRefIndexShift];
    const std::uint32_t width = options_.width;
    float* const node = nodes + std::size_t{ref >> kRefIndexShift} * kNodeRows * width;
    Bounds<float> all;
    for (std::uint32_t lane = 0; lane < width; ++lane) {
      const std::uint32_t child = bits_of(node[kChildRow * width + lane]);
      if (kind_of_ref(child) == RefKind::kDone) break;
      const Bounds<float> box = refit(child, nodes, leaf_bounds);
      set_child_bounds(node, width, lane, box);
      all.add(box);
    }
    return all;
  }

  std::vector<Source> sources_;
  std::vector<std::size_t> starts_{0};  ///< The number of each source's first primitive, then the count of all.
  BuildOptions options_;
  std::uint32_t steps_;
  BvhTopology topology_;
  std::vector<std::size_t> leaf_starts_{0};  ///< Among the ids, in the order of the leaves.
};

}  // namespace

Bvh build_flat_bvh(std::span<const PlacedMesh> meshes, const BuildEffort& effort) {
  std::vector<Source> sources;
  for (const PlacedMesh& placed : meshes) sources.push_back({placed.mesh.get(), placed.pose, placed.has_alpha});
  return MeshBvhBuilder{std::move(sources), {effort.width, effort.width, RefKind::kNode, RefKind::kLeaf}}.build(
      effort.rays);
}

Bvh build_blas(const CompiledMesh& mesh, const BuildEffort& effort) {
  const RefKind node_kind = mesh.view.steps > 1 ? RefKind::kDeformingNode : RefKind::kInstanceNode;
  const BuildOptions options{effort.width, effort.width, node_kind, RefKind::kInstanceLeaf};
  return MeshBvhBuilder{{{&mesh, Affine<float>::identity(), false}}, options}.build(effort.rays);
}

}  // namespace sfumato
