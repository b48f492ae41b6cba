// Small scenes, and reading a posed scene as the renderer does.
#pragma once

#include <gtest/gtest.h>

#include <numeric>

#include "scene/animation/rotation.hpp"
#include "scene/posed_scene.hpp"
#include "scene/resolved_scene.hpp"

namespace sfumato::test {

/// Each three positions are a triangle.
inline std::shared_ptr<Mesh> mesh_of(std::vector<Float3> positions) {
  auto mesh = std::make_shared<Mesh>(Mesh{.positions = std::move(positions)});
  mesh->indices.resize(mesh->positions.size());
  std::iota(mesh->indices.begin(), mesh->indices.end(), 0);
  return mesh;
}

inline std::shared_ptr<Mesh> triangle() { return mesh_of({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}); }

inline Model model_with(std::shared_ptr<const Mesh> mesh) {
  return {.nodes = {{.parts = {{std::move(mesh)}}}}, .materials = {{}}};
}

inline Object object_of(Model model) { return {.geometry = std::make_shared<const Model>(std::move(model))}; }

/// With a camera and light of its own, so that staging adds nothing.
inline Scene scene_with(Object object, Double2 shutter = {0, 0}) {
  return {.camera = {.placement = Placement{.position = {0, 0, 10}}, .shutter = shutter},
          .environment = Environment{},
          .objects = {std::move(object)}};
}

inline ResolvedScene stage(const Scene& scene) {
  return resolve_scene(scene, [](const Diagnostic& warning) { ADD_FAILURE() << warning.problem; });
}

/// Keeps the resolved scene that its posed scene points into.
struct Posed {
  explicit Posed(const Scene& scene, int frame = 0)
      : resolved(stage(scene)), posed_scene(pose_scene(resolved.scene, frame)) {}
  ResolvedScene resolved;
  PosedScene posed_scene;
};

inline Transform at_fraction(const Motion& motion, double fraction) {
  if (motion.size() == 1) return motion[0];
  const double place = fraction * static_cast<double>(motion.size() - 1);
  const std::size_t before = std::min(static_cast<std::size_t>(place), motion.size() - 2);
  return blend(motion[before], motion[before + 1], place - static_cast<double>(before));
}

inline testing::AssertionResult is_near(const Point& got, const Point& wanted, double tolerance = 1e-6) {
  if (length(got - wanted) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got (" << got.x << ", " << got.y << ", " << got.z << "), not (" << wanted.x
                                     << ", " << wanted.y << ", " << wanted.z << ")";
}

}  // namespace sfumato::test
