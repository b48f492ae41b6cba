// Russian roulette ends paths that matter little at random, and brightens the rest to make up for them (Arvo and Kirk
// 1990). With a guiding field, what matters is a ray's likely light against the noise that its pixel has anyway (Rath
// et al. 2022).
#pragma once

#include "kernel/wavefront.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// The survival probability over the throughput, where nothing has been learned. A ray from a narrow lobe is spared for
/// longer: if it meets a lamp, no shadow ray has shared the load.
inline constexpr float kSurvivalBoost = 3;
inline constexpr float kGlossySurvivalBoost = 24;
inline constexpr float kNarrowLobePdf = 2;

/// With a guiding field, the survival probability over the throughput is the first of these times the ray's likely
/// light in standard deviations of its pixel, and at least the second.
inline constexpr float kLearnedSurvivalBoost = 2.5f;
inline constexpr float kMinLearnedBoost = 0.3f;

/// PathState::adjoint, once a path has left the first diffuse lobe on its way.
inline Pack adjoint_after_diffuse(const PathState<Pack>& path, const GuidingCell<Pack>& cell) {
  return select(path.adjoint > 0.f || cell.incident_deviation == 0.f, path.adjoint, 1.f / cell.incident_deviation);
}

/// The probability that `next`, which has just been scattered, goes on. If it is `diffuse`, it was drawn `pdf_ratio`
/// times as densely as by the cosine. A ray from the first hit always goes on.
inline Pack survival_probability(const PathState<Pack>& next, const GuidingCell<Pack>& cell, PackMask diffuse,
                                 Pack pdf_ratio) {
  const Pack brightness = max_part(next.throughput) * next.roulette_scale;
  const Pack unlearned = select(!diffuse && next.pdf > kNarrowLobePdf, kGlossySurvivalBoost, kSurvivalBoost);
  const Pack learned = kLearnedSurvivalBoost * next.adjoint * cell.incident_rms;
  const Pack boost = select(diffuse, pdf_ratio * select(learned > 0.f, max(learned, kMinLearnedBoost), unlearned),
                            max(learned, unlearned));
  return select(brightness > 0.f, select(next.depth == 1U, 1.f, min(brightness * boost, 1.f)), 0.f);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
