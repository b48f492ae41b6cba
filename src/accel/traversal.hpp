// Traces queues of rays through the meshes' BVHs.
//
// One ray at a time would stall at most steps, on a mispredicted branch or a cache miss. So many rays are in flight,
// each with its own stack, and wait in a list for the kind of step that they take next. A loop takes one step for every
// ray of a list, with no branch on the data; its iterations are independent, so the processor overlaps them.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "accel/accel_view.hpp"
#include "accel/box_test.hpp"
#include "accel/leaf_test.hpp"
#include "accel/ray_query.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

inline constexpr std::uint32_t kRaysInFlight = 128;

/// How many iterations ahead a step's node or leaf is prefetched.
inline constexpr std::uint32_t kPrefetchDistance = 6;

template <class F>
struct RaySetup {
  BoxRay<F> box;
  LeafRay<F> leaf;
  F time;
  F t_max;
  Uint<F> top;    ///< Of its stack, in TraversalState::stack_refs: the first free entry.
  Uint<F> query;  ///< Its pack times kLanes, plus its lane.
  Uint<F> seed;
};

/// A ray in flight, in two cache lines.
struct alignas(64) RayState : RaySetup<float> {
  const PrimitiveId* nearest;      ///< In a leaf. Null until there is a hit.
  std::uint32_t instance_surface;  ///< Of that hit, if it is on an instance.
};

/// A ray within one instance.
template <class F>
struct InstanceSetup {
  BoxRay<F> box;   ///< In the mesh's own space.
  Affine<F> pose;  ///< From there to the axes of the LeafRay.
  F blend;         ///< Toward the next step of a deformation.
  Uint<F> step;
  F radius;
  Uint<F> surface;
};

struct InstanceState : InstanceSetup<float> {
  const float *nodes, *leaves;           ///< Of the ray's step.
  std::size_t node_stride, leaf_stride;  ///< To the next step; 0 for a rigid mesh.
};

/// The rays that wait for one kind of step, and the reference that each will visit.
struct StepList {
  alignas(64) std::array<std::uint32_t, kRaysInFlight + 2 * kLanes> rays{}, refs{};
  std::uint32_t count = 0;
};

struct TraversalState {
  explicit TraversalState(const AccelView& view);

  const AccelView& accel;
  std::array<RayState, kRaysInFlight> rays{};
  std::array<InstanceState, kRaysInFlight> in_instance{};
  std::array<StepList, static_cast<std::size_t>(RefKind::kCount)> lists;
  StepList idle;

  /// All rays' stacks. Each starts with a pack of entries that end the ray, and that no hit can cull.
  std::uint32_t stack_stride;
  std::vector<std::uint32_t> stack_refs;
  std::vector<float> stack_distances;
  std::vector<std::uint32_t> packet_stack;
};

/// As Intersector::intersect and Intersector::occlude, for the meshes alone.
void intersect_meshes(TraversalState& state, std::span<RayQuery<Pack>> queries, bool is_coherent);
void occlude_by_meshes(TraversalState& state, std::span<RayQuery<Pack>> queries);

}  // namespace SFUMATO_ISA
}  // namespace sfumato
