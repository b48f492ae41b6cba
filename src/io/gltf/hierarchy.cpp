#include <fmt/format.h>

#include "io/gltf/json.hpp"
#include "io/gltf/steps.hpp"

namespace sfumato::gltf {
namespace {

using Parents = std::vector<std::optional<std::size_t>>;

std::size_t node_at(const Json& index) { return index.in("nodes").position(); }

Parents parents_of(const std::vector<Json>& nodes) {
  Parents parents(nodes.size());
  for (const Json& node : nodes) {
    for (const Json& child : node["children"].items()) {
      std::optional<std::size_t>& parent = parents[node_at(child)];
      if (parent) child.fail(fmt::format("is nodes[{}], already a child of nodes[{}]", child.whole(), *parent));
      parent = node.position();
    }
  }
  return parents;
}

/// The file's own order, but that each node is put off until its ancestors have come.
std::vector<std::size_t> parents_first(const std::vector<Json>& nodes, const Parents& parents) {
  std::vector<std::size_t> order;
  std::vector<bool> placed(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    std::vector<std::size_t> line;
    for (std::optional<std::size_t> above = node; above && !placed[*above]; above = parents[*above]) {
      if (line.size() == nodes.size()) nodes[*above].fail("is its own ancestor");
      line.push_back(*above);
    }
    for (; !line.empty(); line.pop_back()) {
      order.push_back(line.back());
      placed[line.back()] = true;
    }
  }
  return order;
}

/// Which nodes the default scene lists. A file with no scenes shows all that it has.
std::vector<bool> scene_roots(const Json& root, std::size_t node_count) {
  const std::vector<Json> scenes = root["scenes"].items();
  std::vector<bool> listed(node_count, scenes.empty());
  if (scenes.empty()) return listed;
  const Json scene = root["scene"] ? root["scene"].in("scenes") : scenes.front();
  for (const Json& index : scene["nodes"].items()) listed[node_at(index)] = true;
  return listed;
}

}  // namespace

Hierarchy::Hierarchy(const Json& root) {
  const std::vector<Json> nodes = root["nodes"].items();
  const Parents parents = parents_of(nodes);
  const std::vector<std::size_t> order = parents_first(nodes, parents);

  std::vector<bool> in_scene = scene_roots(root, nodes.size());
  UsedEntries skins;
  for (const std::size_t node : order) {
    if (parents[node] && in_scene[*parents[node]]) in_scene[node] = true;
    if (in_scene[node]) skins.number_of(nodes[node]["skin"].maybe_in("skins"));
  }

  std::vector<bool> needed(nodes.size());
  const auto need_with_ancestors = [&](std::optional<std::size_t> node) {
    for (; node && !needed[*node]; node = parents[*node]) needed[*node] = true;
  };
  for (const std::size_t node : order) {
    if (in_scene[node]) need_with_ancestors(node);
  }
  for (const Json& skin : skins.entries()) {
    for (const Json& joint : skin["joints"].items()) need_with_ancestors(node_at(joint));
  }

  places_.resize(nodes.size());
  for (const std::size_t node : order) {
    if (!needed[node]) continue;
    places_[node] = static_cast<int>(entries_.size());
    entries_.push_back({nodes[node], parents[node] ? places_[*parents[node]] : std::nullopt, in_scene[node]});
  }
}

}  // namespace sfumato::gltf
