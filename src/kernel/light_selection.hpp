// Which light a shadow ray is aimed at, and how likely that was.
#pragma once

#include <utility>

#include "kernel/wavefront.hpp"
#include "light/light_sampling.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// The survey, if it has a say in the choice of lights.
inline const GuidingField* survey_of_lights(const Wavefront& wave) {
  const GuidingField* const field = wave.integrator->field;
  return field != nullptr && !field->light_factors.empty() ? field : nullptr;
}

inline Pack light_factor(const Wavefront& wave, UintPack cell, UintPack root) {
  const GuidingField* const field = survey_of_lights(wave);
  return field != nullptr ? gather(field->light_factors.data(), cell * field->factors_per_cell + root) : 1.f;
}

/// The importance of every root to a pack of receivers.
class RootScores {
 public:
  RootScores(const Wavefront& wave, const Receiver<Pack>& receiver, UintPack cell)
      : roots_(wave.scene.lights.bvh.roots) {
    const LightBvhNode<float>* const roots = wave.scene.lights.bvh.nodes.data();
    const GuidingField* const field = survey_of_lights(wave);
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
  std::array<Pack, kMaxRoots> sums_;  ///< Running.
  Pack total_;
};

struct Leaf {
  UintPack emitter;
  Pack probability;  ///< Of the way down to it.
};

/// Walks from `root` down to a leaf. `goes_first(odds)` says which lanes take the first child, given its odds.
template <class GoesFirst>
Leaf descend(const LightBvh& bvh, const Receiver<Pack>& receiver, UintPack root, GoesFirst goes_first) {
  LightBvhNode<Pack> node = gather(bvh.nodes.data(), root);
  Pack probability = 1.f;
  for (PackMask inner = node.children != 0U; any(inner); inner = node.children != 0U) {
    const LightBvhNode<Pack> first = gather(bvh.nodes.data(), node.children);
    const LightBvhNode<Pack> second = gather(bvh.nodes.data(), node.children + 1U);
    const Pack score = importance(first, receiver);
    const Pack both = score + importance(second, receiver);
    const Pack p_first = select(both > 0.f, score / both, 0.5f);
    const PackMask is_first = goes_first(p_first);
    probability = select(inner, probability * select(is_first, p_first, 1.f - p_first), probability);
    node = select_words(inner, select_words(is_first, first, second), node);
  }
  return {node.emitter, probability};
}

/// How likely a shadow ray from the origin of `path` was to be aimed at `emitter`.
inline Pack choice_probability(const Wavefront& wave, const PathState<Pack>& path, const Emitter<Pack>& emitter) {
  const LightBvh& bvh = wave.scene.lights.bvh;
  const PackMask in_tree = has(emitter.flags, emitter_flag::kInBvh) && path.pdf < kInfinity;
  if (!any(in_tree)) return 0.f;

  const Receiver<Pack> receiver{path.ray.origin, path.receiver_normal};
  const Pack of_root = importance(gather(bvh.nodes.data(), emitter.root), receiver) *
                       light_factor(wave, path.cell, emitter.root) / path.total_importance;
  UintPack bit_trail = emitter.bit_trail;
  const Leaf leaf =
      descend(bvh, receiver, emitter.root, [&](Pack) { return !has(std::exchange(bit_trail, bit_trail >> 1), 1); });
  return select(in_tree && path.total_importance > 0.f, min(of_root, 1.f) * leaf.probability, 0.f);
}

/// The share of a light that a scattered ray keeps, where a shadow ray aimed at it has density `pdf` for that
/// direction.
inline Pack share_of_scattered_ray(const Wavefront& wave, const PathState<Pack>& path, const Emitter<Pack>& emitter,
                                   Pack pdf) {
  const Pack probability = choice_probability(wave, path, emitter);
  return select(probability > 0.f, power_heuristic(path.pdf, probability * pdf), 1.f);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
