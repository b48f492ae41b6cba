#include "accel/scene_bvh.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <unordered_map>

#include "accel/bvh_builder.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// A mesh that is used many times is copied into the flat BVH only while the copies come to this many triangles, and
/// those of all meshes to the second figure.
constexpr std::size_t kMaxCopiedTriangles = 100'000;
constexpr std::size_t kMaxCopiedTrianglesInAll = 5'000'000;

/// After an edit, the flat BVH is built again only if this many rays for each of its triangles will repay that.
constexpr double kRaysToRepayTriangle = 30;

bool can_be_flat(const MeshUse& use) {
  return use.track.segments == 0 && use.mesh->view.steps == 1 && use.mesh->view.corners == 3;
}

/// Takes out of `chosen` the uses of meshes that are used too often to copy.
void leave_out_repeated(std::span<const MeshUse> uses, std::vector<bool>& chosen) {
  struct Copies {
    std::size_t uses = 0;
    std::optional<bool> are_made;
  };
  std::unordered_map<const CompiledMesh*, Copies> copies;
  for (std::size_t i = 0; i < uses.size(); ++i) copies[uses[i].mesh.get()].uses += chosen[i] ? 1 : 0;
  std::size_t room = kMaxCopiedTrianglesInAll;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (!chosen[i]) continue;
    Copies& own = copies[uses[i].mesh.get()];
    if (!own.are_made) {
      const std::size_t triangles = (own.uses - 1) * uses[i].mesh->primitives();
      own.are_made = triangles <= min(kMaxCopiedTriangles, room);
      if (*own.are_made) room -= triangles;
    }
    chosen[i] = *own.are_made;
  }
}

}  // namespace

std::vector<bool> SceneBvh::update_flat(std::span<const MeshUse> uses, const PoseTable& poses,
                                        const BuildEffort& effort) {
  const auto placed = [&](const MeshUse& use) {
    return PlacedMesh{use.mesh, poses.steps(use.track).front(), use.has_alpha};
  };

  // Which uses stand just as a mesh of the flat BVH does. Both lists are in the scene's order.
  std::unordered_map<const CompiledMesh*, std::vector<std::size_t>> unmatched;
  for (std::size_t i = flat_meshes_.size(); i-- > 0;) unmatched[flat_meshes_[i].mesh.get()].push_back(i);
  std::vector<bool> is_flat(uses.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const auto entry = unmatched.find(uses[i].mesh.get());
    if (entry == unmatched.end() || entry->second.empty() || !can_be_flat(uses[i])) continue;
    if (flat_meshes_[entry->second.back()] != placed(uses[i])) continue;
    flat_surfaces_[entry->second.back()] = uses[i].surface;
    entry->second.pop_back();
    is_flat[i] = true;
    ++kept;
  }
  if (kept == flat_meshes_.size() && !std::exchange(is_first_frame_, false)) return is_flat;

  // A mesh that has moved is likely to move again. It becomes an instance, and no later pose builds its BVH anew.
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const MeshPointer& mesh = uses[i].mesh;
    if (!unmatched.contains(mesh.get()) && !blases_.contains(mesh)) is_flat[i] = can_be_flat(uses[i]);
  }
  leave_out_repeated(uses, is_flat);
  double triangles = 0;
  for (std::size_t i = 0; i < uses.size(); ++i) triangles += is_flat[i] ? double(uses[i].mesh->primitives()) : 0;
  if (kept > 0 && effort.rays < kRaysToRepayTriangle * triangles) is_flat.assign(uses.size(), false);

  flat_ = {};
  flat_meshes_.clear();
  flat_surfaces_.clear();
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (!is_flat[i]) continue;
    flat_meshes_.push_back(placed(uses[i]));
    flat_surfaces_.push_back(uses[i].surface);
  }
  if (!flat_meshes_.empty()) flat_ = build_flat_bvh(flat_meshes_, effort);
  return is_flat;
}

void SceneBvh::update_instances(std::span<const MeshUse* const> uses, const PoseTable& poses,
                                const BuildEffort& effort) {
  std::unordered_map<const CompiledMesh*, std::uint32_t> numbers;
  std::vector<MeshPointer> meshes;
  double primitives = 0;
  instances_.clear();
  instances_.reserve(uses.size());
  for (const MeshUse* use : uses) {
    const CompiledMesh& mesh = *use->mesh;
    const auto [entry, is_new] = numbers.try_emplace(&mesh, meshes.size());
    if (is_new) meshes.push_back(use->mesh);
    if (is_new) primitives += double(mesh.primitives());
    const bool is_round = mesh.view.corners < 3;
    instances_.push_back({use->track, to_float(mesh.view.steps - 1),
                          max_part(max(abs(mesh.bounds.low), abs(mesh.bounds.high))), is_round ? use->radius : -1,
                          is_round ? mesh.source->radius : 0, entry->second, use->surface});
  }

  std::erase_if(blases_, [&](const auto& entry) { return !numbers.contains(entry.first.get()); });
  for (const MeshPointer& mesh : meshes) blases_.try_emplace(mesh);
  blas_views_.resize(meshes.size());
  tbb::parallel_for(std::size_t{0}, meshes.size(), [&](std::size_t i) {
    Bvh& blas = blases_.at(meshes[i]);
    const double share = double(meshes[i]->primitives()) / primitives;
    if (blas.view.bounds.empty()) blas = build_blas(*meshes[i], {effort.width, effort.rays * share});
    blas_views_[i] = blas.view;
  });
  check_stop();

  tlas_ = {};
  if (uses.empty()) return;
  const PageArray<PrimitiveBox> boxes{uses.size()};
  tbb::parallel_for(std::size_t{0}, uses.size(), [&](std::size_t i) {
    // The transform rounds by the size of its terms, which may be far larger than their sum.
    const Instance<float>& instance = instances_[i];
    float terms = 0;
    for (const Affine<float>& pose : poses.steps(instance.track))
      terms = max(terms, max_part(pose.magnitude(splat(instance.extent))));
    const Vec3<float> margin = splat(4 * kBoxRounding * terms + max(instance.radius, 0));
    boxes[i] = {widened(poses.swept(instance.track, uses[i]->mesh->bounds), margin),
                {0, static_cast<std::uint32_t>(i)}};
  });
  check_stop();
  BvhTopology topology =
      build_topology(boxes.span(), boxes.size(), {effort.width, 1, RefKind::kNode, RefKind::kInstance});
  const auto to_instance = [&](std::uint32_t ref) {
    return kind_of_ref(ref) == RefKind::kInstance
               ? make_ref(RefKind::kInstance, boxes[ref >> kRefIndexShift].id().primitive)
               : ref;
  };
  for_each_child(topology.nodes, effort.width, to_instance);
  tlas_.nodes = PageArray<float>{topology.nodes.size()};
  std::ranges::copy(topology.nodes, tlas_.nodes.data());
  tlas_.view = {.nodes = tlas_.nodes.data(),
                .root = to_instance(topology.root),
                .stack_size = topology.stack_size + std::ranges::max(blas_views_, {}, &BvhView::stack_size).stack_size,
                .bounds = topology.bounds};
}

void SceneBvh::update(std::span<const MeshUse> uses, const PoseTable& poses, const BuildEffort& effort,
                      AccelView& view) {
  const std::vector<bool> is_flat = update_flat(uses, poses, effort);
  std::vector<const MeshUse*> instanced;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (!is_flat[i]) instanced.push_back(&uses[i]);
  }
  update_instances(instanced, poses, effort);
  view.flat = flat_.view;
  view.flat_surfaces = flat_surfaces_.data();
  view.tlas = tlas_.view;
  view.instances = instances_.data();
  view.blases = blas_views_.data();
}

}  // namespace sfumato
