#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "accel/analytic_bvh.hpp"
#include "compile/scene_view.hpp"
#include "geometry/pose_table.hpp"
#include "light/environment_light.hpp"
#include "light/light_bvh.hpp"
#include "texture/texture.hpp"

namespace sfumato {

/// The arrays behind a LightsView.
struct Lights {
  [[nodiscard]] LightsView view() const {
    return {bvh->emitters.data(), bvh->nodes, bvh->roots, shapes.view(), suns, environment, any_visible};
  }

  std::shared_ptr<const LightBvh> bvh;
  AnalyticBvh shapes;
  std::vector<std::uint32_t> suns;
  std::uint32_t environment = 0;
  bool any_visible = false;
};

/// What one frame's EmitterCollector leaves for the next: all that takes a pass over emissive triangles.
struct EmitterCache {
  struct EmissiveMesh {
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Bitmap> bitmap;
    std::optional<TextureView> texture;
    std::vector<float> texel_means;  ///< Each triangle's mean luminance, if there is a texture.

    std::shared_ptr<const CompiledMesh> compiled;
    std::vector<Affine<float>> poses;
    LightSource leaves;  ///< One for each triangle that is not black, at unit strength.
  };

  std::vector<EmissiveMesh> emissive_meshes;  ///< In the order of add_mesh().
  std::string bvh_inputs;  ///< The bytes of all else that `bvh` was built from; empty if it is out of date.
  std::shared_ptr<const LightBvh> bvh;
};

/// Gathers lamps, emissive surfaces and the environment as emitters. Emitter 0 stands for none.
class EmitterCollector {
 public:
  explicit EmitterCollector(PoseTable& poses, std::shared_ptr<EmitterCache> cache = std::make_shared<EmitterCache>())
      : poses_(poses), cache_(std::move(cache)) {}

  /// Whether add_shape() accepts the shape. Other emissive shapes must become meshes.
  static bool can_sample(const PosedShape& shape);

  void add_lamp(const PosedLight& light);
  void add_environment(const EnvironmentLight& environment);
  /// These return the first emitter: a box has one for each face, and a mesh one for each triangle.
  std::uint32_t add_shape(const PosedShape& shape);
  std::uint32_t add_mesh(const std::shared_ptr<const CompiledMesh>& mesh, const Material& material,
                         const Track<float>& track, std::uint32_t surface);

  Lights finish() &&;

 private:
  /// Until the light BVH is built, one emitter and an empty source stand for all of a mesh's triangles.
  struct MeshEntry {
    std::uint32_t emitter, source;
  };

  void renew(EmitterCache::EmissiveMesh& emissive, const std::shared_ptr<const CompiledMesh>& mesh,
             const Material& material, const Track<float>& track);
  LightBvh build_bvh();

  /// Adds to the latest source, and returns the emitter's number.
  std::uint32_t add(const Emitter<float>& emitter, LightBvhNode<float> leaf);
  std::uint32_t add_posed(const Emitter<float>& emitter);

  PoseTable& poses_;
  std::shared_ptr<EmitterCache> cache_;
  std::uint32_t next_number_ = 1;
  std::vector<MeshEntry> meshes_;
  std::vector<Emitter<float>> emitters_{Emitter<float>{}};
  std::vector<LightSource> sources_;
  std::vector<AnalyticShape> shapes_;
  Lights lights_;
};

}  // namespace sfumato
