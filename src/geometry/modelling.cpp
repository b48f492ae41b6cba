#include "sfumato/modelling.hpp"

#include <numeric>

#include "geometry/polygon_mesh.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// Adds the model's nodes, skins and channels to `whole`, under a new root.
void add_copy(const Model& model, const Matrix& transform, Model& whole) {
  const int root = static_cast<int>(whole.nodes.size());
  const int first_node = root + 1;
  whole.nodes.push_back({.matrix = transform});
  for (Node node : model.nodes) {
    check_stop_in_loop();
    node.parent = node.parent ? *node.parent + first_node : root;
    if (node.skin) *node.skin += static_cast<int>(whole.skins.size());
    whole.nodes.push_back(std::move(node));
  }
  for (Skin skin : model.skins) {
    for (int& joint : skin.joints) joint += first_node;
    whole.skins.push_back(std::move(skin));
  }
  for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
    for (Channel channel : model.clips[clip].channels) {
      channel.node += first_node;
      whole.clips[clip].channels.push_back(std::move(channel));
    }
  }
}

}  // namespace

Model make_model(Mesh mesh) {
  if (mesh.topology == Topology::kPoints && mesh.indices.empty()) {
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
  }
  if (mesh.topology == Topology::kPoints && mesh.radius == 0) mesh.radius = point_radius(mesh.positions);
  Material material;
  if (!mesh.colors.empty()) material.color.factor = {1, 1, 1};
  return {.nodes = {{.parts = {{std::make_shared<const Mesh>(std::move(mesh))}}}}, .materials = {material}};
}

Model place_copies(const Model& model, std::span<const Matrix> transforms) {
  Model whole{.file = model.file, .materials = model.materials, .variants = model.variants};
  for (const Clip& clip : model.clips) whole.clips.push_back({.name = clip.name});
  whole.nodes.reserve(transforms.size() * (model.nodes.size() + 1));
  for (const Matrix& transform : transforms) add_copy(model, transform, whole);
  return whole;
}

}  // namespace sfumato
