
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "io/gltf/accessor.hpp"
#include "io/gltf/json.hpp"
#include "io/gltf/steps.hpp"
#include "util/stop.hpp"

namespace sfumato::gltf {
namespace {

Skin read_skin(Document& document, const Hierarchy& hierarchy, const Json& json) {
  Skin skin;
  for (const Json& joint : json["joints"].items()) skin.joints.push_back(hierarchy.find(joint).value());
  skin.inverse_bind_matrices.assign(skin.joints.size(), kIdentity);
  if (const Json index = json["inverseBindMatrices"]) {
    const std::vector<float> numbers = open_accessor(document, index).floats(16);
    if (numbers.size() < 16 * skin.joints.size()) {
      index.fail(fmt::format("has {} matrices, for {} joints", numbers.size() / 16, skin.joints.size()));
    }
    for (std::size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_bind_matrices[i] = from_columns(&numbers[16 * i]);
  }
  return skin;
}

/// How many joints a skin must have for these parts: 0 if none of them is skinned. Each mesh is searched once.
std::size_t joints_needed(const std::vector<Part>& parts, std::unordered_map<const Mesh*, std::size_t>& by_mesh) {
  std::size_t most = 0;
  for (const Part& part : parts) {
    const auto [entry, is_new] = by_mesh.try_emplace(part.mesh.get());
    std::size_t& count = entry->second;
    for (std::size_t set = 0; is_new && set < part.mesh->joint_sets.size(); ++set) {
      for (const JointWeights& four : part.mesh->joint_sets[set]) {
        count = std::max<std::size_t>(count, std::ranges::max(four.joints) + 1);
      }
    }
    most = std::max(most, count);
  }
  return most;
}

/// The property that a channel animates. Empty for a path that an extension defines.
std::optional<Animated> property_of(std::string_view path) {
  if (path == "translation") return Animated::kTranslation;
  if (path == "rotation") return Animated::kRotation;
  if (path == "scale") return Animated::kScale;
  if (path == "weights") return Animated::kMorphWeights;
  return std::nullopt;
}

Interpolation interpolation_of(const Json& json) {
  const std::string_view name = json.text("LINEAR");
  if (name == "STEP") return Interpolation::kStep;
  if (name == "LINEAR") return Interpolation::kLinear;
  if (name == "CUBICSPLINE") return Interpolation::kCubic;
  json.fail(fmt::format("is '{}', and must be STEP, LINEAR or CUBICSPLINE", name));
}

void read_keys(Document& document, const Json& sampler, const Node& node, Channel& channel) {
  channel.interpolation = interpolation_of(sampler["interpolation"]);
  channel.times = open_accessor(document, sampler["input"]).floats(1);
  if (channel.times.empty()) sampler["input"].fail("has no keys");
  if (!std::ranges::is_sorted(channel.times)) sampler["input"].fail("has times that go backward");

  const bool morphs = channel.property == Animated::kMorphWeights;
  const std::size_t vector_width = channel.property == Animated::kRotation ? 4 : 3;
  channel.values = open_accessor(document, sampler["output"]).floats(morphs ? 1 : vector_width);
  const std::size_t per_key =
      (morphs ? node.morph_weights.size() : vector_width) * (channel.interpolation == Interpolation::kCubic ? 3 : 1);
  if (channel.values.size() != channel.times.size() * per_key) {
    sampler["output"].fail(fmt::format("has {} numbers, and {} keys need {}", channel.values.size(),
                                       channel.times.size(), channel.times.size() * per_key));
  }
}

Clip read_clip(Document& document, const Hierarchy& hierarchy, const Json& animation, std::vector<Node>& nodes) {
  Clip clip{.name = std::string{animation["name"].text("")}};
  for (const Json& json : animation["channels"].items()) {
    check_stop_in_loop();
    const Json target = json["target"];
    const std::optional<Animated> property = property_of(target["path"].text());
    const std::optional<int> place = target["node"] ? hierarchy.find(target["node"]) : std::nullopt;
    if (!property || !place) continue;

    Node& node = nodes[*place];
    if (property == Animated::kMorphWeights && node.morph_weights.empty()) continue;
    // glTF forbids a matrix on an animated node, but converters leave them there.
    if (property != Animated::kMorphWeights && node.matrix)
      node.transform = decomposed(*std::exchange(node.matrix, {}));
    clip.channels.push_back({.node = *place, .property = *property});
    read_keys(document, json["sampler"].in(animation["samplers"]), node, clip.channels.back());
  }
  return clip;
}

}  // namespace

void add_skins(Document& document, const Hierarchy& hierarchy, Model& model) {
  UsedEntries used;
  std::unordered_map<const Mesh*, std::size_t> joints_by_mesh;
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    Node& node = model.nodes[i];
    const Json index = hierarchy.entries()[i].json["skin"];
    const std::size_t needed = index ? joints_needed(node.parts, joints_by_mesh) : 0;
    if (needed == 0) continue;

    node.skin = used.number_of(index.in("skins"));
    if (node.skin == std::ssize(model.skins)) model.skins.push_back(read_skin(document, hierarchy, index.in("skins")));
    const std::size_t count = model.skins[*node.skin].joints.size();
    if (needed > count) index.fail(fmt::format("has {} joints, but the node's mesh uses joint {}", count, needed - 1));
  }
}

void add_clips(Document& document, const Hierarchy& hierarchy, Model& model) {
  for (const Json& animation : document.root()["animations"].items()) {
    Clip clip = read_clip(document, hierarchy, animation, model.nodes);
    if (!clip.channels.empty()) model.clips.push_back(std::move(clip));
  }
}

}  // namespace sfumato::gltf
