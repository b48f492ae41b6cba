// From a posed scene to a SceneView.
#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <unordered_map>

#include "accel/scene_bvh.hpp"
#include "compile/emitters.hpp"
#include "compile/precision.hpp"
#include "compile/scene_view.hpp"

namespace sfumato {

/// Compiles frame after frame, and keeps what each has in common with the last.
class SceneCompiler {
 public:
  /// The view holds until the next call. The scene that was posed must outlive it.
  SceneView compile(PosedScene posed, Method method, const BuildEffort& effort);

 private:
  /// The arrays that each frame makes anew.
  struct FrameArrays {
    explicit FrameArrays(const Vec3<double>& origin) : poses(origin) {}

    Surface<float>& add_surface(const Appearance& appearance, const Track<float>& track, const MeshView& mesh);

    PoseTable poses;
    MaterialTable materials;
    std::vector<Surface<float>> surfaces;
    std::vector<std::uint32_t> surface_flags;
    std::vector<MeshView> meshes;
    std::vector<MeshUse> mesh_uses;
    std::map<std::pair<const Mesh*, const Material*>, std::optional<AlphaTest>> alpha_tests;
    std::vector<const AlphaTest*> alpha_of_surface;
    AnalyticBvh shapes;
    Lights lights;
  };

  void tessellate_shapes(PosedScene& posed);
  void add_shapes(std::span<const PosedShape> posed_shapes, EmitterCollector& emitters);
  void add_meshes(std::span<const PosedMesh> posed_meshes, EmitterCollector& emitters);
  void update_environment(const Environment& environment, Method method);

  std::unique_ptr<FrameArrays> frame_;

  std::map<ShapeType, std::shared_ptr<const Mesh>> tessellations_;
  MeshBounds mesh_bounds_;
  std::unordered_map<const Mesh*, std::shared_ptr<const CompiledMesh>> rigid_meshes_;
  SceneBvh bvh_;
  std::tuple<std::shared_ptr<const Bitmap>, Color, float, Method> environment_source_;
  std::optional<EnvironmentLight> environment_;
  std::shared_ptr<EmitterCache> emitter_cache_ = std::make_shared<EmitterCache>();
};

}  // namespace sfumato
