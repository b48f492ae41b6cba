// The differences between Embree 3 and 4, and ownership of its handles.
#pragma once

#if SFUMATO_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <memory>
#include <type_traits>

namespace sfumato::embree {

template <auto kRelease>
struct Release {
  void operator()(auto* handle) const { kRelease(handle); }
};

using Device = std::unique_ptr<RTCDeviceTy, Release<rtcReleaseDevice>>;
using Scene = std::unique_ptr<RTCSceneTy, Release<rtcReleaseScene>>;
using Geometry = std::unique_ptr<RTCGeometryTy, Release<rtcReleaseGeometry>>;

/// Embree's types and calls for packets of one width.
template <int kWidth>
struct Packet;
template <>
struct Packet<4> {
  using RayHit = RTCRayHit4;
  static constexpr auto kIntersect = rtcIntersect4;
  static constexpr auto kOccluded = rtcOccluded4;
};
template <>
struct Packet<8> {
  using RayHit = RTCRayHit8;
  static constexpr auto kIntersect = rtcIntersect8;
  static constexpr auto kOccluded = rtcOccluded8;
};
template <>
struct Packet<16> {
  using RayHit = RTCRayHit16;
  static constexpr auto kIntersect = rtcIntersect16;
  static constexpr auto kOccluded = rtcOccluded16;
};

/// Calls one of a Packet's functions. `coherent` says that the rays run close together.
template <class Rays>
void query(auto function, const void* valid, RTCScene scene, Rays& rays, bool coherent) {
#if SFUMATO_EMBREE == 3
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  if (coherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  function(static_cast<const int*>(valid), scene, &context, &rays);
#else
  std::conditional_t<requires { rays.hit; }, RTCIntersectArguments, RTCOccludedArguments> arguments{};
  arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
  arguments.feature_mask = RTC_FEATURE_FLAG_ALL;
  function(static_cast<const int*>(valid), scene, &rays, &arguments);
#endif
}

}  // namespace sfumato::embree
