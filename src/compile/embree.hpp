// The differences between Embree 3 and 4, and ownership of its handles.
#pragma once

#if SFUMATO_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <memory>

namespace sfumato::embree {

template <auto kRelease>
struct Release {
  void operator()(auto* handle) const { kRelease(handle); }
};

using Device = std::unique_ptr<RTCDeviceTy, Release<rtcReleaseDevice>>;
using Scene = std::unique_ptr<RTCSceneTy, Release<rtcReleaseScene>>;
using Geometry = std::unique_ptr<RTCGeometryTy, Release<rtcReleaseGeometry>>;

#if SFUMATO_EMBREE == 3
inline void intersect(RTCScene scene, RTCRayHit& ray) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &ray);
}
inline void occlude(RTCScene scene, RTCRay& ray) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcOccluded1(scene, &context, &ray);
}
#else
inline void intersect(RTCScene scene, RTCRayHit& ray) { rtcIntersect1(scene, &ray); }
inline void occlude(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, &ray); }
#endif

}  // namespace sfumato::embree
