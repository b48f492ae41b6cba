#include "render/aovs.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace sfumato {

bool needs_motion(const std::set<Pass>& passes) {
  return passes.contains(Pass::kFlow) || passes.contains(Pass::kMotion);
}

std::map<Pass, Layer> trace_aovs(const std::set<Pass>& passes, const SceneView& scene, const Isa& isa,
                                 const IntegratorSettings& integrator) {
  const std::size_t pixels = std::size_t{to_uint(scene.camera.size.x)} * to_uint(scene.camera.size.y);
  std::map<Pass, Layer> layers;
  const auto make = [&]<class T>(Pass pass, int channels, T*& values) {
    if (!passes.contains(pass)) return;
    Layer& layer = layers[pass];
    layer.channels = channels;
    values = layer.values.emplace<std::vector<T>>(pixels * channels).data();
  };
  AovBuffers aovs;
  make(Pass::kDepth, 1, aovs.depth);
  make(Pass::kDistance, 1, aovs.distance);
  make(Pass::kNormal, 3, aovs.normal);
  make(Pass::kAlbedo, 3, aovs.albedo);
  make(Pass::kId, 1, aovs.id);
  make(Pass::kFlow, 2, aovs.flow);
  make(Pass::kMotion, 4, aovs.motion);
  if (layers.empty()) return layers;

  tbb::enumerable_thread_specific<std::unique_ptr<Tracer>> tracers{
      [&] { return std::unique_ptr<Tracer>{isa.make_tracer(scene)}; }};
  tbb::parallel_for(0, static_cast<int>(scene.camera.size.y),
                    [&](int row) { tracers.local()->trace_aovs(integrator, row, aovs); });
  return layers;
}

Layer layer_of(const Image& image) {
  const auto* values = reinterpret_cast<const float*>(image.pixels.data());
  return {4, std::vector<float>(values, values + 4 * image.pixels.size())};
}

}  // namespace sfumato
