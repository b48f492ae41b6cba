#pragma once

#include <set>

#include "sfumato/render.hpp"
#include "trace/tracer.hpp"

namespace sfumato {

/// Whether any of them follows things through the shutter.
bool needs_motion(const std::set<Pass>& passes);

/// Those of `passes` that are labels, from one ray a pixel, on all threads.
std::map<Pass, Layer> trace_labels(const std::set<Pass>& passes, const CompiledScene& scene, const Isa& isa,
                                   const Recipe& recipe);

Layer layer_of(const Image& image);

}  // namespace sfumato
