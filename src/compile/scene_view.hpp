// A frame's scene as the kernels see it: plain arrays and indices, which do not change while rays are traced.
#pragma once

#include <span>

#include "accel/accel_view.hpp"
#include "camera/camera.hpp"
#include "compile/materials.hpp"
#include "geometry/compiled_mesh.hpp"
#include "light/environment_light.hpp"
#include "light/light_bvh.hpp"

namespace sfumato {

namespace surface_flag {
inline constexpr std::uint32_t kKind = 0xf;  ///< These bits hold its MaterialKind.
inline constexpr std::uint32_t kEmissive = 1 << 4;
inline constexpr std::uint32_t kCatchesShadows = 1 << 5;
inline constexpr std::uint32_t kMesh = 1 << 6;
inline constexpr std::uint32_t kTextured = 1 << 7;
inline constexpr std::uint32_t kHasLayers = 1 << 8;
inline constexpr std::uint32_t kTangentsFollowSecondUv = 1 << 9;
inline constexpr std::uint32_t kLambertianBase = 1 << 10;  ///< Its diffuse lobe, if any, needs only the irradiance.
}  // namespace surface_flag

/// One analytic shape, or one use of a mesh.
template <class F>
struct Surface {
  Track<F> track;
  Uint<F> flags;
  Uint<F> material;
  Uint<F> shape_type;
  Uint<F> first_emitter;  ///< 0 if it has none.
  F radius;               ///< Of a mesh's points or lines, in the world.
  Uint<F> id;             ///< In the id pass.
};

struct LightsView {
  const Emitter<float>* emitters = nullptr;
  std::span<const LightBvhNode<float>> nodes;  ///< The light BVH's roots come first.
  std::uint32_t roots = 0;
  AnalyticBvhView shapes;               ///< Of the lamps that a ray can meet, with their emitters as ids.
  std::span<const std::uint32_t> suns;  ///< The emitters of those that have a size.
  std::uint32_t environment = 0;        ///< Its emitter.
  bool any_visible = false;             ///< Whether the camera sees any lamp.
};

struct SceneView {
  CameraOptics camera;
  Track<float> camera_track{};
  float camera_advance = 0;  ///< Metres by which an orthographic camera was brought nearer.
  bool has_motion = false;
  bool has_moving_contents = false;  ///< Whether anything but the camera moves.

  const Affine<float>* poses = nullptr;
  const Surface<float>* surfaces = nullptr;
  const std::uint32_t* surface_flags = nullptr;  ///< A copy, small enough to sort hits by.
  std::uint32_t all_surface_flags = 0;           ///< Their union.
  const MeshView* meshes = nullptr;              ///< By surface.
  MaterialsView materials;
  LightsView lights;
  EnvironmentView environment;
  AccelView accel;
};

}  // namespace sfumato
