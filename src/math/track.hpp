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

/// For a track that all lanes share, which needs no gather if it stands still.
template <Lanes F>
  requires(!Number<F>)
Affine<F> pose_at(const Affine<float>* poses, const Track<float>& track, F time) {
  if (track.segments > 0) return pose_at(poses, Track<F>{track.first, track.segments}, time);
  const auto spread = [](const Vec3<float>& v) { return Vec3<F>{v.x, v.y, v.z}; };
  const Affine<float>& still = poses[track.first];
  return {spread(still.x), spread(still.y), spread(still.z), spread(still.origin)};
}

}  // namespace sfumato
