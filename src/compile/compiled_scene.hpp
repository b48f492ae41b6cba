// A shot as flat arrays and Embree scenes, which do not change while rays are traced.
#pragma once

#include <memory>
#include <vector>

#include "compile/emitters.hpp"
#include "compile/materials.hpp"
#include "compile/mesh_group.hpp"
#include "math/basis.hpp"
#include "optics/camera.hpp"

namespace sfumato {

namespace surface_flag {
inline constexpr std::uint32_t kKind = 0xf;  ///< These bits hold its MaterialKind.
inline constexpr std::uint32_t kGlows = 1 << 4;
inline constexpr std::uint32_t kCatchesShadows = 1 << 5;
inline constexpr std::uint32_t kMesh = 1 << 6;
inline constexpr std::uint32_t kTextured = 1 << 7;
inline constexpr std::uint32_t kHasFinish = 1 << 8;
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
  bool has_motion = false;
  MaterialTable materials;

  std::vector<Surface<float>> surfaces;
  std::vector<std::uint32_t> surface_flags;  ///< A copy, small enough to sort hits by.
  std::vector<const CompiledMesh*> meshes;   ///< Of each surface; null for a shape.
  ShapeSet shapes;

  /// The members of a group are consecutive surfaces.
  struct Group {
    std::shared_ptr<const MeshGroup> meshes;
    std::uint32_t first_surface;
  };
  std::vector<Group> groups;

  std::shared_ptr<const Sky> sky;
  Basis<float> sky_basis;  ///< A turntable turns it from shot to shot.
  Lights lights;

  /// Whether any surface has any of these flags.
  [[nodiscard]] bool any_surface(std::uint32_t flags) const;
};

/// Compiles the shots of one scene, and keeps the sky and the still meshes from one to the next. It must outlive them.
class SceneCompiler {
 public:
  explicit SceneCompiler(Method method) : method_(method) {}

  CompiledScene compile(Shot shot);

 private:
  std::shared_ptr<const MeshGroup> still_group(std::span<const PosedMesh* const> meshes, const PoseTable& poses);
  RTCDevice device();

  Method method_;
  embree::Device device_;
  std::map<ShapeType, std::shared_ptr<const Mesh>> tessellations_;
  std::shared_ptr<const Sky> sky_;
  std::vector<std::tuple<const Mesh*, const Material*, Affine<double>>> still_contents_;
  std::shared_ptr<const MeshGroup> still_;
};

}  // namespace sfumato
