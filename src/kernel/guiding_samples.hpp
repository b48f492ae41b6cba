// How a wave of scouts takes notes. A scout never splits, so all that its slot gains after a ray leaves is that ray's.
#pragma once

#include "kernel/lighting.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

void note_landings(Wavefront& wave, const PathState<Pack>& path, const Vec3<Pack>& position, const Vec3<Pack>& normal,
                   PackMask active);

/// Traces `ray` at once, so that its light is in the slot before the path flies on.
void cast_and_note(Wavefront& wave, const ShadowRay<Pack>& ray, DirectSample<Pack> aim, PackMask active);

/// `next` leaves a diffuse lobe, having been drawn `lean` times as densely as by the cosine.
void note_flights(Wavefront& wave, const DirectionalDistribution<Pack>& directional, const PathState<Pack>& next,
                  Pack cosine_pdf, Pack lean, PackMask active);

/// Fills in the light that the wave's flights, those from `first` on, have brought back.
void close_flights(const Wavefront& wave, std::size_t first);

}  // namespace SFUMATO_ISA
}  // namespace sfumato
