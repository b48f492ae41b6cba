#pragma once

#include <cmath>
#include <numbers>

#include "sfumato/sfumato.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {

/// 50 pixels a metre at unit depth, from the origin along -Z, under a uniform environment.
inline Scene plain_scene(std::set<Pass> passes = {}) {
  Scene scene{.camera = {.placement = Placement{}, .focal_length = 36}, .environment = Environment{.color = {1, 1, 1}}};
  scene.settings.size = {50, 30};
  scene.settings.samples = 1;
  scene.settings.denoise = false;
  scene.settings.passes = std::move(passes);
  return scene;
}

/// A square from -1 to 1 that faces +Z, of `cells` by `cells`, in smoothly varying colours.
inline Mesh sheet(std::uint32_t cells) {
  Mesh mesh;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const float x = 2.f * column / cells - 1, y = 2.f * row / cells - 1;
      mesh.positions.push_back({x, y, 0});
      mesh.colors.push_back({0.5f + 0.4f * std::sin(4 * x), 0.5f + 0.4f * std::sin(4 * y), 0.5f, 1});
      const std::uint32_t at = row * (cells + 1) + column, above = at + cells + 1;
      if (row < cells && column < cells)
        mesh.indices.insert(mesh.indices.end(), {at, at + 1, above + 1, at, above + 1, above});
    }
  }
  return mesh;
}

inline Model model_of(Mesh mesh, Material material = {}) {
  return {.nodes = {{.parts = {{std::make_shared<const Mesh>(std::move(mesh))}}}}, .materials = {std::move(material)}};
}

inline Object object_of(std::string name, Model model, Placement placement) {
  return {std::move(name), std::make_shared<const Model>(std::move(model)), std::move(placement)};
}

/// A sheet whose top bends on a second joint, while a morph target stretches it, from time 0 to 1.
inline Model bending_sheet(Material material = {}) {
  Mesh mesh = sheet(24);
  mesh.joint_sets.resize(1);
  mesh.morph_targets.resize(1);
  for (const auto& [x, y, z] : mesh.positions) {
    mesh.joint_sets[0].push_back({{0, 1}, {(1 - y) / 2, (1 + y) / 2}});
    mesh.morph_targets[0].positions.push_back({0.2f * x, 0, 0.3f * x * x});
  }
  Model model = model_of(std::move(mesh), std::move(material));
  model.nodes[0].skin = 0;
  model.nodes.resize(3);
  model.skins = {{.joints = {1, 2}}};
  const Channel turn{
      .node = 2, .property = Animated::kRotation, .times = {0, 1}, .values = {0, 0, 0, 1, 0, 0, 0.28f, 0.96f}};
  const Channel stretch{.node = 0, .property = Animated::kMorphWeights, .times = {0, 1}, .values = {0, 1}};
  model.clips = {{"bend", {turn, stretch}}};
  return model;
}

}  // namespace sfumato::test
