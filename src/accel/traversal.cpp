#include "accel/traversal.hpp"

#include <cfloat>
#include <numeric>

#include "accel/packet_traversal.hpp"
#include "accel/traversal_steps.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

using enum RefKind;

/// One pass of a queue through the flat BVH, or through the TLAS and its instances.
template <bool kAnyHit, bool kInstanced>
class Traversal {
 public:
  Traversal(TraversalState& state, std::span<RayQuery<Pack>> queries)
      : state_(state),
        bvh_(kInstanced ? state.accel.tlas : state.accel.flat),
        steps_{state.accel, queries, state.stack_refs.data(), state.stack_distances.data()} {}

  [[gnu::flatten, gnu::noinline]] void run(bool is_coherent) {
    if (bvh_.bounds.empty()) return;
    for (std::size_t next = 0;;) {
      while (next < steps_.queries.size() && state_.idle.count >= kLanes) start_pack(next++, is_coherent);
      if (state_.idle.count == kRaysInFlight) return;
      visit_nodes();
      if constexpr (kInstanced) {
        enter_instances();
        visit_instance_nodes<kInstanceNode>();
        visit_instance_nodes<kDeformingNode>();
        visit_instance_leaves();
      } else {
        visit_leaves();
      }
      finish_rays();
    }
  }

 private:
  StepList& list_of(RefKind kind) { return state_.lists[static_cast<std::size_t>(kind)]; }

  static void append(StepList& list, UintPack rays, UintPack refs, PackMask wanted) {
    store(compress(rays, wanted), &list.rays[list.count]);
    store(compress(refs, wanted), &list.refs[list.count]);
    list.count += count(wanted);
  }

  /// Sets up a pack's rays in idle states, and lists those that reach the BVH.
  void start_pack(std::size_t pack, bool is_coherent) {
    RayQuery<Pack>& query = steps_.queries[pack];
    const BoxRay<Pack> box = make_box_ray(query.ray.origin, query.ray.direction);
    const PackMask wanted = reaches(box, bvh_.bounds, query.hit.t) && is_traceable(box);
    if (!any(wanted)) return;

    const LeafRay<Pack> leaf = make_leaf_ray(query.ray);
    if constexpr (!kAnyHit && !kInstanced) {
      if (is_coherent && kind_of_ref(bvh_.root) == kNode) {
        const RayPacket packet{query.ray, box, leaf, wanted};
        if (packet.is_coherent()) return packet.trace(state_.accel, query, state_.packet_stack.data());
      }
    }

    StepList& idle = state_.idle;
    const std::uint32_t* const numbers = &idle.rays[idle.count - kLanes];
    const UintPack rays = load(numbers);
    const RaySetup<Pack> setup{box,
                               leaf,
                               query.ray.time,
                               kAnyHit ? query.hit.t : min(query.hit.t, FLT_MAX),
                               rays * state_.stack_stride + std::uint32_t{kLanes},
                               lane_numbers() + static_cast<std::uint32_t>(pack * kLanes),
                               query.seed};
    PerLane<RayState*> states;
    PerLane<RaySetup<float>*> rows;
    for (int lane = 0; lane < kLanes; ++lane) {
      rows[lane] = states[lane] = &state_.rays[numbers[lane]];
      states[lane]->nearest = nullptr;
    }
    scatter(setup, rows);

    idle.count -= kLanes;
    append(idle, rays, rays, !wanted);
    append(list_of(kind_of_ref(bvh_.root)), rays, bvh_.root, wanted);
  }

  /// Moves each ray of `list` to the list for its next reference. A pass of its own is quicker than a part of the step.
  void sort_by_next_step(StepList& list) {
    const std::uint32_t size = std::exchange(list.count, 0);
    for (std::uint32_t first = 0; first < size; first += kLanes) {
      const UintPack rays = load(&list.rays[first]), refs = load(&list.refs[first]);
      const PackMask active = lane_numbers() + first < size;
      const auto move = [&](auto... kinds) {
        (append(list_of(kinds), rays, refs, active && (refs & kRefKindMask) == static_cast<std::uint32_t>(kinds)), ...);
      };
      if constexpr (kInstanced) {
        move(kDone, kNode, kInstance, kInstanceNode, kInstanceLeaf, kDeformingNode);
      } else {
        move(kDone, kNode, kLeaf);
      }
    }
  }

  /// Takes `step(ray, ref)` for every ray that waits for this kind, and `prefetch(ray, ref)` some rays ahead.
  template <class Prefetch, class Step>
  void step_all(RefKind kind, Prefetch prefetch, Step step) {
    StepList& list = list_of(kind);
    const std::uint32_t size = list.count;
    for (std::uint32_t i = 0; i < size; ++i) {
      prefetch(list.rays[i + kPrefetchDistance], list.refs[i + kPrefetchDistance]);  // past the end, of an earlier step
      list.refs[i] = step(list.rays[i], list.refs[i]);
    }
    sort_by_next_step(list);
  }

  void visit_nodes() {
    const float* const nodes = bvh_.nodes;
    step_all(
        kNode, [=](std::uint32_t, std::uint32_t ref) { prefetch_rows<kNodeRows>(node_at(nodes, ref)); },
        [=, steps = steps_, rays = state_.rays.data()](std::uint32_t number, std::uint32_t ref) {
          RayState& ray = rays[number];
          const float* const node = node_at(nodes, ref);
          return steps.visit_node(
              ray, node, intersect_children(ray.box, ray.t_max, [=](std::uint32_t word) { return load(node + word); }));
        });
  }

  void visit_leaves() {
    const float* const leaves = bvh_.leaves;
    step_all(
        kLeaf, [=](std::uint32_t, std::uint32_t ref) { prefetch_rows<kIdRow>(leaf_at(leaves, ref)); },
        [=, steps = steps_, rays = state_.rays.data()](std::uint32_t number, std::uint32_t ref) {
          steps.test_flat_leaf(rays[number], leaf_at(leaves, ref), ref);
          return steps.leave_leaf(rays[number]);
        });
  }

  template <RefKind kKind>
  void visit_instance_nodes() {
    step_all(
        kKind,
        [&](std::uint32_t number, std::uint32_t ref) {
          prefetch_rows<kNodeRows>(node_at(state_.in_instance[number].nodes, ref));
        },
        [&](std::uint32_t number, std::uint32_t ref) {
          RayState& ray = state_.rays[number];
          const InstanceState& instance = state_.in_instance[number];
          const float* const node = node_at(instance.nodes, ref);
          const auto row = [&](std::uint32_t word) {
            const Pack planes = load(node + word);
            return kKind == kInstanceNode
                       ? planes
                       : multiply_add(load(node + instance.node_stride + word) - planes, instance.blend, planes);
          };
          return steps_.visit_node(ray, node, intersect_children(instance.box, ray.t_max, row));
        });
  }

  void visit_instance_leaves() {
    const auto leaf_of = [&](std::uint32_t number, std::uint32_t ref) {
      return leaf_at(state_.in_instance[number].leaves, ref);
    };
    step_all(
        kInstanceLeaf, [&](std::uint32_t number, std::uint32_t ref) { prefetch_rows<kIdRow>(leaf_of(number, ref)); },
        [&](std::uint32_t number, std::uint32_t ref) {
          steps_.test_instance_leaf(state_.rays[number], state_.in_instance[number], leaf_of(number, ref));
          return steps_.leave_leaf(state_.rays[number]);
        });
  }

  /// Takes a pack of rays into the spaces of their instances. `is_valid` is false where a pose cannot be inverted.
  InstanceSetup<Pack> set_up_instances(const PerLane<const RaySetup<float>*>& rays, UintPack refs,
                                       PackMask& is_valid) const {
    const RaySetup<Pack> ray = gather(rays);
    const Instance<Pack> instance = gather(state_.accel.instances, refs >> kRefIndexShift);
    const Affine<Pack> to_world = pose_at(state_.accel.poses, instance.track, ray.time);
    const auto rotated = [&](const Vec3<Pack>& v) { return to_ray_axes(v, ray.leaf.row); };
    const Affine<Pack> pose{rotated(to_world.x), rotated(to_world.y), rotated(to_world.z), rotated(to_world.origin)};
    const Affine<Pack> to_local = inverse(pose);

    // The leaves are tested in the world, so the boxes must allow for the rounding of both transforms, and for a radius
    // that an uneven scale stretches.
    const Pack rounding = 4 * kBoxRounding * max_part(abs(ray.leaf.origin) + pose.magnitude(splat(instance.extent)));
    const Vec3<Pack> squares = to_local.x * to_local.x + to_local.y * to_local.y + to_local.z * to_local.z;
    const Vec3<Pack> stretch{sqrt(squares.x), sqrt(squares.y), sqrt(squares.z)};
    const Vec3<Pack> margin = stretch * (rounding + max(instance.radius, 0.f)) - splat(instance.local_radius);
    const BoxRay<Pack> box = make_box_ray(to_local.vector(ray.leaf.origin - pose.origin),
                                          to_local.vector(ray.leaf.direction), max(margin, stretch * rounding));
    is_valid = is_traceable(box);

    const Pack place = min(ray.time, kOneBelow) * instance.deformation_segments;
    const Pack step = min(floor(place), max(instance.deformation_segments - 1.f, 0.f));
    return {box, pose, place - step, to_uint(step), instance.radius, instance.surface};
  }

  /// An instance's references lie above all others on the stack, so leaving it takes no step.
  void enter_instances() {
    StepList& list = list_of(kInstance);
    for (std::uint32_t first = 0; first < list.count; first += kLanes) {
      const std::uint32_t size = min<std::uint32_t>(list.count - first, kLanes);
      PerLane<const RaySetup<float>*> rays;
      PerLane<InstanceSetup<float>*> rows;
      PerLane<std::uint32_t> refs;
      for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
        const std::uint32_t i = first + min(lane, size - 1);
        rays[lane] = &state_.rays[list.rays[i]];
        rows[lane] = &state_.in_instance[list.rays[i]];
        refs[lane] = list.refs[i];
      }
      PackMask is_valid;
      scatter(set_up_instances(rays, load(refs.data()), is_valid), rows);

      const unsigned valid_lanes = bits_of(is_valid);
      for (std::uint32_t lane = 0; lane < size; ++lane) {
        const Instance<float>& instance = state_.accel.instances[refs[lane] >> kRefIndexShift];
        const BvhView& blas = state_.accel.blases[instance.blas];
        RayState& ray = state_.rays[list.rays[first + lane]];
        InstanceState& inside = state_.in_instance[list.rays[first + lane]];
        inside.nodes = blas.nodes + inside.step * blas.node_stride;
        inside.leaves = blas.leaves + inside.step * blas.leaf_stride;
        inside.node_stride = blas.node_stride;
        inside.leaf_stride = instance.deformation_segments > 0 ? blas.leaf_stride : 0;
        list.refs[first + lane] = has(valid_lanes, 1U << lane) ? blas.root : steps_.pop(ray, ray.top);
      }
    }
    sort_by_next_step(list);
  }

  void finish_rays() {
    StepList &done = list_of(kDone), &idle = state_.idle;
    for (const std::uint32_t number : std::span{done.rays}.first(std::exchange(done.count, 0))) {
      steps_.report(state_.rays[number]);
      idle.rays[idle.count++] = number;
    }
  }

  TraversalState& state_;
  const BvhView& bvh_;
  const Steps<kAnyHit, kInstanced> steps_;
};

}  // namespace

TraversalState::TraversalState(const AccelView& view) : accel(view) {
  // An odd number of cache lines, so that the stacks' busy ends do not crowd a few sets of the cache.
  constexpr std::uint32_t kLine = 16;
  stack_stride = (((max(view.flat.stack_size, view.tlas.stack_size) + 2 * kLanes) / kLine + 1) | 1) * kLine;
  stack_refs.assign(std::size_t{kRaysInFlight} * stack_stride, make_ref(kDone, 0));
  stack_distances.assign(stack_refs.size(), 0);
  packet_stack.resize(stack_stride);
  idle.count = kRaysInFlight;
  std::iota(idle.rays.begin(), idle.rays.begin() + kRaysInFlight, 0);
}

void intersect_meshes(TraversalState& state, std::span<RayQuery<Pack>> queries, bool is_coherent) {
  Traversal<false, false>{state, queries}.run(is_coherent);
  Traversal<false, true>{state, queries}.run(false);
}

void occlude_by_meshes(TraversalState& state, std::span<RayQuery<Pack>> queries) {
  Traversal<true, false>{state, queries}.run(false);
  Traversal<true, true>{state, queries}.run(false);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
