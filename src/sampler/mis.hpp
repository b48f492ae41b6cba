#pragma once

#include "simd/lanes.hpp"

namespace sfumato {

/// The multiple importance sampling (MIS) weight of a sample that was drawn with density `own`, where the other
/// strategy would draw it with density `other`: the power heuristic (Veach 1997, chapter 9).
template <Lanes F>
F power_heuristic(F own, F other) {
  return 1.f / (1.f + square(min(other / max(own, kTiny), 1e15f)));
}

}  // namespace sfumato
