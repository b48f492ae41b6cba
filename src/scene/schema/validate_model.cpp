#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "scene/schema/check.hpp"
#include "scene/schema/validate.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr std::string_view kRemedy = "export the model again, or mend the code that makes it";

void check_mesh(const Mesh& mesh, const Check& check) {
  check_stop();
  const std::size_t count = mesh.positions.size();
  const auto fits = [&](const auto& values) {
    check.that(values.empty() || values.size() == count, "an attribute is not as long as the positions", kRemedy);
  };
  fits(mesh.normals);
  fits(mesh.tangents);
  fits(mesh.colors);
  std::ranges::for_each(mesh.uvs, fits);
  for (const MorphTarget& target : mesh.morph_targets) {
    for (const auto* offsets : {&target.positions, &target.normals, &target.tangents}) fits(*offsets);
    check.value("a morph target's position", target.positions, kAnyFloat);
  }
  for (const auto& set : mesh.joint_sets) check.that(set.size() == count, "some vertices have no joints", kRemedy);
  check.value("a vertex's position", mesh.positions, kAnyFloat);
  check.value("a vertex's index", mesh.indices, {0, static_cast<double>(count) - 1});
  check.that(mesh.indices.size() % static_cast<std::size_t>(mesh.topology) == 0, "the indices end within a primitive",
             kRemedy);
  check.value("a mesh's radius", mesh.radius, kNotNegative);
}

void check_joints(const Mesh& mesh, const Skin& skin, const Check& check) {
  for (const std::vector<JointWeights>& set : mesh.joint_sets) {
    for (const auto& [joints, weights] : set) {
      check_stop_in_loop();
      check.value("a joint's weight", weights);
      for (std::size_t i = 0; i < joints.size(); ++i) {
        if (weights[i] > 0) check.index("a vertex's joint", joints[i], skin.joints.size());
      }
    }
  }
}

void check_trs(const Trs& trs, const Check& check) {
  check_stop_in_loop();
  check.value("a translation", trs.translation, kAnyFloat);
  check.value("a rotation", trs.rotation);
  check.value("a scale", trs.scale, kAnyFloat);
}

void check_node(const Model& model, std::size_t index, const Check& check) {
  const Node& node = model.nodes[index];
  check.index("a node's parent", node.parent, index);
  check.index("a node's skin", node.skin, model.skins.size());
  check_trs(node.transform, check);
  for (const Trs& instance : node.instances) check_trs(instance, check);
  check.value("a node's matrix", node.matrix, kAnyFloat);
  check.value("a morph weight", node.morph_weights);
  if (node.lamp) check.lamp(*node.lamp);
  if (node.camera) {
    const bool is_angle = node.camera->projection == Projection::kPerspective;
    check.value("a camera's field of view", node.camera->height, is_angle ? Limits{0, 179.9, true} : kPositive);
    check.value("a camera's aspect", node.camera->aspect, kPositive);
  }
  for (const Part& part : node.parts) {
    check.that(part.mesh != nullptr, "a part has no mesh", kRemedy);
    check.index("a part's material", part.material, model.materials.size());
    for (const auto& variant : part.variant_materials) {
      check.index("a variant's material", variant.second, model.materials.size());
    }
    if (node.skin) check_joints(*part.mesh, model.skins[*node.skin], check);
  }
}

void check_channel(const Channel& channel, const Model& model, const Check& check) {
  check.index("an animated node", channel.node, model.nodes.size());
  check.value("a key's time", channel.times);
  check.value("a key's value", channel.values, kAnyFloat);
  check.that(!channel.times.empty() && std::ranges::is_sorted(channel.times), "a clip's times are not in order",
             kRemedy);
  const std::size_t entries = channel.times.size() * (channel.interpolation == Interpolation::kCubic ? 3 : 1);
  const std::size_t width = channel.property == Animated::kMorphWeights ? channel.values.size() / entries
                            : channel.property == Animated::kRotation   ? 4
                                                                        : 3;
  check.that(channel.values.size() == entries * width, "a clip's values do not match its times", kRemedy);
}

}  // namespace

void validate(const Model& model, std::unordered_set<const Mesh*>& checked) {
  const Check check(model.file.empty() ? "a model" : "", model.file);
  for (const Material& material : model.materials) {
    Check(fmt::format("material '{}'", material.name), model.file).material(material);
  }
  for (const Skin& skin : model.skins) {
    for (const int joint : skin.joints) check.index("a skin's joint", joint, model.nodes.size());
    check.value("an inverse bind matrix", skin.inverse_bind_matrices, kAnyFloat);
    check.that(skin.inverse_bind_matrices.empty() || skin.inverse_bind_matrices.size() >= skin.joints.size(),
               "a skin has fewer inverse bind matrices than joints", kRemedy);
  }
  for (std::size_t index = 0; index < model.nodes.size(); ++index) {
    check_node(model, index, check);
    for (const Part& part : model.nodes[index].parts) {
      if (checked.insert(part.mesh.get()).second) check_mesh(*part.mesh, check);
    }
  }
  for (const Clip& clip : model.clips) {
    for (const Channel& channel : clip.channels) check_channel(channel, model, check);
  }
}

}  // namespace sfumato
