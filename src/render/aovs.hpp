#pragma once

#include <set>

#include "kernel/tracer.hpp"
#include "sfumato/render.hpp"

namespace sfumato {

/// Whether any of the passes follows surfaces through the shutter.
bool needs_motion(const std::set<Pass>& passes);

/// Traces those of `passes` that are arbitrary output variables (AOVs), with one ray a pixel, on all threads.
std::map<Pass, Layer> trace_aovs(const std::set<Pass>& passes, const SceneView& scene, const Isa& isa,
                                 const IntegratorSettings& integrator);

Layer layer_of(const Image& image);

}  // namespace sfumato
