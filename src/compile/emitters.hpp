#pragma once

#include <vector>

#include "compile/light_tree.hpp"
#include "compile/mesh.hpp"
#include "compile/poses.hpp"
#include "compile/shape_set.hpp"
#include "compile/sky.hpp"

namespace sfumato {

struct Lights {
  LightForest forest;
  ShapeSet shapes;                  ///< Of the lamps that a ray can meet, with their emitters as ids.
  std::vector<std::uint32_t> suns;  ///< The emitters of those that have a size.
  std::uint32_t sky = 0;            ///< Its emitter.
  bool any_visible = false;         ///< To the camera.
};

/// Gathers lamps, glowing surfaces and the sky as emitters. Emitter 0 stands for none.
class EmitterCollector {
 public:
  explicit EmitterCollector(PoseTable& poses) : poses_(poses) {}

  /// Whether add_shape takes it. Other glowing shapes must become meshes.
  static bool can_sample(const PosedShape& shape);

  void add_lamp(const PosedLight& light);
  void add_sky(const Sky& sky);
  /// These return the first emitter: a box has one for each face, and a mesh one for each triangle.
  std::uint32_t add_shape(const PosedShape& shape);
  std::uint32_t add_mesh(const CompiledMesh& mesh, const Material& material, const Track<float>& track,
                         std::uint32_t surface);

  Lights finish() &&;

 private:
  /// Adds to the latest source, and returns the emitter's number.
  std::uint32_t add(const Emitter<float>& emitter, LightCluster<float> leaf);
  std::uint32_t add_posed(const Emitter<float>& emitter);

  PoseTable& poses_;
  std::vector<Emitter<float>> emitters_{Emitter<float>{}};
  std::vector<LightSource> sources_;
  std::vector<SimpleShape> shapes_;
  Lights lights_;
};

}  // namespace sfumato
