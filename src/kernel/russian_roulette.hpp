// Ends rays that matter little at random, and brightens the rest to make up for them (Arvo and Kirk 1990). Where there
// is a survey, what matters is a ray's likely light against the noise that its pixel has anyway (Rath et al. 2022).
#pragma once

#include "kernel/wavefront.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// Path::worth, once a path has left the first diffuse lobe on its way.
inline Pack worth_from(const PathState<Pack>& path, const GuidingCell<Pack>& cell) {
  return select(path.worth > 0.f || cell.deviation == 0.f, path.worth, 1.f / cell.deviation);
}

/// Returns the lanes in which `next` goes on. If it is `diffuse`, it was drawn `lean` times as densely as by the
/// cosine.
inline PackMask play_roulette(const Wavefront& wave, PathState<Pack>& next, const GuidingCell<Pack>& cell,
                              PackMask diffuse, Pack lean) {
  const Pack brightness = max_part(next.throughput) * next.siblings;
  if (wave.bounce == 0) return brightness > 0.f;

  // A ray from a narrow lobe is spared for longer: if it meets a lamp, no shadow ray has shared the load.
  const Pack unlearned = select(!diffuse && next.pdf > 2.f, 24.f, 3.f);
  const Pack learned = 2.5f * next.worth * cell.diffuse_light;
  const Pack probability = brightness * select(diffuse, lean * select(learned > 0.f, max(learned, 0.3f), unlearned),
                                               max(learned, unlearned));
  if (all(probability >= 1.f)) return probability > 0.f;
  next.throughput = next.throughput / min(probability, 1.f);
  return wave.integrator->sampler.number(next.id, Dimension::kRoulette, wave.bounce) < probability;
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
