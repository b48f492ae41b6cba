// A shot as flat arrays and Embree scenes, which do not change while rays are traced.
#pragma once

#include <memory>
#include <vector>

#include "accel/mesh_bvh.hpp"
#include "camera/camera.hpp"
#include "compile/emitters.hpp"
#include "compile/materials.hpp"
#include "compile/precision.hpp"
#include "math/basis.hpp"

namespace sfumato {

namespace surface_flag {
inline constexpr std::uint32_t kKind = 0xf;  ///< These bits hold its MaterialKind.
inline constexpr std::uint32_t kEmissive = 1 << 4;
inline constexpr std::uint32_t kCatchesShadows = 1 << 5;
inline constexpr std::uint32_t kMesh = 1 << 6;
inline constexpr std::uint32_t kTextured = 1 << 7;
inline constexpr std::uint32_t kHasLayers = 1 << 8;
inline constexpr std::uint32_t kTangentsFollowSecondUv = 1 << 9;
}  // namespace surface_flag

/// One shape, or one use of a mesh.
template <class F>
struct Surface {
  Track<F> track;
  Uint<F> flags;
  Uint<F> material;
  Uint<F> shape_type;
  Uint<F> first_emitter;  ///< 0 if it has none.
};

struct CompiledScene {
  explicit CompiledScene(const Vec3<double>& origin) : poses(origin) {}

  PoseTable poses;
  CameraOptics camera;
  Track<float> camera_track{};
  float camera_advance = 0;  ///< Metres by which an orthographic camera was brought nearer.
  bool has_motion = false;
  MaterialTable materials;

  std::vector<Surface<float>> surfaces;
  std::vector<std::uint32_t> surface_flags;  ///< A copy, small enough to sort hits by.
  std::vector<const CompiledMesh*> meshes;   ///< Of each surface; null for a shape.
  std::vector<std::uint32_t> ids;            ///< Of each surface, in the id pass.
  AnalyticBvh shapes;

  /// The members of a group are consecutive surfaces.
  struct Group {
    std::shared_ptr<const MeshBvh> meshes;
    std::uint32_t first_surface;
  };
  std::vector<Group> groups;

  std::shared_ptr<const EnvironmentLight> environment;
  Basis<float> environment_basis;  ///< A turntable turns it from shot to shot.
  Lights lights;

  /// Whether any surface has any of these flags.
  [[nodiscard]] bool any_surface(std::uint32_t flags) const;
};

/// Compiles shot after shot, and keeps what each has in common with the last. A result holds until the next, and must
/// not outlive the compiler.
class SceneCompiler {
 public:
  CompiledScene compile(PosedScene posed_scene, Method method);

  /// From now on, a change among the still meshes is likely to be followed by others.
  void expect_edits() { expects_edits_ = true; }

 private:
  std::shared_ptr<const EnvironmentLight> environment_light_of(const Environment& environment, Method method);
  RTCDevice device();

  embree::Device device_;
  bool expects_edits_ = false;
  std::map<ShapeType, std::shared_ptr<const Mesh>> tessellations_;
  MeshBounds mesh_bounds_;
  std::tuple<std::shared_ptr<const Bitmap>, Color, float, Method> environment_source_;
  std::shared_ptr<const EnvironmentLight> environment_;
  std::shared_ptr<MeshBvh> still_, moving_;
  std::shared_ptr<EmitterCache> emitter_cache_ = std::make_shared<EmitterCache>();
};

}  // namespace sfumato
