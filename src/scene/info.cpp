#include "sfumato/info.hpp"

#include <unordered_set>

#include "scene/animation/pose.hpp"
#include "scene/choice.hpp"
#include "scene/schema/validate.hpp"
#include "scene/studio/extent.hpp"

namespace sfumato {
namespace {

void count_primitives(const Model& model, Info& info) {
  for (const Node& node : model.nodes) {
    for (const Part& part : node.parts) {
      const Topology topology = part.mesh->topology;
      std::uint64_t& count = topology == Topology::kTriangles ? info.triangles
                             : topology == Topology::kLines   ? info.lines
                                                              : info.points;
      count += part.mesh->indices.size() / static_cast<std::size_t>(topology) * max(node.instances.size(), 1);
    }
  }
}

void list_contents(const Model& model, Info& info) {
  for (const Node& node : model.nodes) {
    if (node.lamp) info.lights.push_back({node.name, *node.lamp});
  }
  for (const Clip& clip : model.clips) {
    double duration = 0;
    for (const Channel& channel : clip.channels) duration = max(duration, channel.times.back());
    info.clips.push_back({clip.name, duration});
  }
  for (const Material& material : model.materials) info.materials.push_back(material.name);
  info.variants.insert(info.variants.end(), model.variants.begin(), model.variants.end());
}

}  // namespace

Info describe(const Scene& scene) {
  validate(scene);
  Info info;
  const Bounds<double> bounds = bounds_of(pose_contents(scene, {scene.settings.at, scene.settings.at}));
  if (!bounds.empty()) info.bounds = {{to_array(bounds.low), to_array(bounds.high)}};
  for (const ModelCamera& camera : model_cameras(scene)) info.cameras.push_back({camera.name, camera.view});
  for (const Light& light : scene.lights) info.lights.push_back({"", light.lamp});
  for (const auto& named : scene.materials) info.materials.push_back(named.first);

  std::unordered_set<const Model*> listed;
  for (const Object& object : scene.objects) {
    if (const Model* model = model_of(object)) {
      count_primitives(*model, info);
      if (listed.insert(model).second) list_contents(*model, info);
    } else {
      ++info.shapes;
    }
  }
  return info;
}

}  // namespace sfumato
