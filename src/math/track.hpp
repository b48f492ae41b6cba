#pragma once

#include "math/affine.hpp"

namespace sfumato {

/// Where something is while the shutter is open: a run of evenly spaced poses in a table that all things share.
/// Time runs from 0 to 1 over the run.
template <class F>
struct Track {
  Uint<F> first;
  F segments;  ///< One fewer than the poses; 0 for what stands still.
};

template <Lanes F>
Affine<F> pose_at(const Affine<float>* poses, const Track<F>& track, F time) {
  const Mask<F> moves = track.segments > 0.f;
  if (!any(moves)) return gather(poses, track.first);

  const F place = min(time, kOneBelow) * track.segments;
  const F step = min(floor(place), max(track.segments - 1.f, 0.f));
  const Uint<F> before = track.first + to_uint(step);
  return blend(gather(poses, before), gather(poses, select(moves, before + 1U, before)), place - step);
}

}  // namespace sfumato
