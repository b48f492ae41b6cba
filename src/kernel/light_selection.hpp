// Picks the light for next-event estimation from the light BVH (Conty and Kulla 2018), and gives the probability of a
// pick.
#pragma once

#include "kernel/wavefront.hpp"
#include "light/light_sampling.hpp"
#include "sampler/mis.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// The guiding field, if it has a say in the choice of lights.
inline const GuidingField* field_for_lights(const Wavefront& wave) {
  const GuidingField* const field = wave.integrator->learned.field;
  return field != nullptr && !field->light_factors.empty() ? field : nullptr;
}

inline Pack light_factor(const Wavefront& wave, UintPack cell, UintPack root) {
  const GuidingField* const field = field_for_lights(wave);
  return field != nullptr ? gather(field->light_factors.data(), cell * field->factors_per_cell + root) : 1.f;
}

/// The importance of every root of the light BVH to a pack of receivers.
class RootImportances {
 public:
  RootImportances(const Wavefront& wave, const Receiver<Pack>& receiver, UintPack cell)
      : roots_(wave.scene.lights.roots) {
    const LightBvhNode<float>* const roots = wave.scene.lights.nodes.data();
    const GuidingField* const field = field_for_lights(wave);
    std::array<Pack, 4> factors{1.f, 1.f, 1.f, 1.f};
    Pack sum = 0.f;
    for (std::uint32_t root = 0; root < roots_; ++root) {
      if (field != nullptr && root % 4 == 0) {
        const UintPack first = cell * field->factors_per_cell + root;
        factors = std::bit_cast<std::array<Pack, 4>>(gather_span<Vec4>(field->light_factors.data(), first));
      }
      sums_[root] = sum = sum + importance(broadcast(roots[root]), receiver) * factors[root % 4];
    }
    total_ = sum;
  }

  [[nodiscard]] Pack total() const { return total_; }

  struct Pick {
    UintPack root;
    Pack probability;  ///< 0 where no light is in sight.
    Pack rest;         ///< What is left of the number that picked it: uniform again.
  };

  [[nodiscard]] Pick pick(Pack u) const {
    const Pack target = u * total_;
    Pack root = 0.f, below = 0.f, above = total_;
    for (std::uint32_t i = 0; i + 1 < roots_; ++i) {
      const PackMask passed = sums_[i] <= target;
      root = root + select(passed, 1.f, 0.f);
      below = select(passed, sums_[i], below);
      above = select(passed, above, min(above, sums_[i]));
    }
    const PackMask found = above > below;
    return {to_uint(root), select(found, (above - below) / total_, 0.f),
            select(found, min((target - below) / (above - below), kOneBelow), u)};
  }

 private:
  std::uint32_t roots_;
  std::array<Pack, kMaxRoots> sums_;  ///< Of the importances up to each root.
  Pack total_;
};

struct LightLeaf {
  UintPack emitter;
  Pack probability;  ///< Of the way down to it from its root.
};

/// Walks from `root` down to a leaf. `goes_first(probability)` says which lanes take the first child.
template <class GoesFirst>
LightLeaf descend(const LightsView& lights, const Receiver<Pack>& receiver, UintPack root, GoesFirst goes_first) {
  LightBvhNode<Pack> node = gather(lights.nodes.data(), root);
  Pack probability = 1.f;
  for (PackMask inner = node.children != 0U; any(inner); inner = node.children != 0U) {
    const LightBvhNode<Pack> first = gather(lights.nodes.data(), node.children);
    const LightBvhNode<Pack> second = gather(lights.nodes.data(), node.children + 1U);
    const Pack of_first = importance(first, receiver);
    const Pack of_both = of_first + importance(second, receiver);
    const Pack first_probability = select(inner, select(of_both > 0.f, of_first / of_both, 0.5f), 1.f);
    const PackMask is_first = goes_first(first_probability);
    probability =
        select(inner, probability * select(is_first, first_probability, 1.f - first_probability), probability);
    node = select_words(inner, select_words(is_first, first, second), node);
  }
  return {node.emitter, probability};
}

/// How likely next-event estimation at the origin of `path` was to pick `emitter`.
inline Pack selection_probability(const Wavefront& wave, const PathState<Pack>& path, const Emitter<Pack>& emitter) {
  const LightsView& lights = wave.scene.lights;
  const PackMask can_be_picked = has(emitter.flags, emitter_flag::kInBvh) && path.pdf < kInfinity;
  if (!any(can_be_picked)) return 0.f;
  const Receiver<Pack> receiver{path.ray.origin, path.receiver_normal};
  const Pack of_root = importance(gather(lights.nodes.data(), emitter.root), receiver) *
                       light_factor(wave, path.cell, emitter.root) / path.total_importance;
  UintPack trail = emitter.bit_trail;
  const LightLeaf leaf =
      descend(lights, receiver, emitter.root, [&](Pack) { return !has(std::exchange(trail, trail >> 1), 1); });
  return select(can_be_picked && path.total_importance > 0.f, min(of_root, 1.f) * leaf.probability, 0.f);
}

/// The MIS weight of a scattered ray that meets `emitter`, which would have been sampled there with density `pdf`.
inline Pack scattering_mis_weight(const Wavefront& wave, const PathState<Pack>& path, const Emitter<Pack>& emitter,
                                  Pack pdf) {
  const Pack probability = selection_probability(wave, path, emitter);
  return select(probability > 0.f, power_heuristic(path.pdf, probability * pdf), 1.f);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
