// Picking among the models' own cameras, clips and variants.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sfumato/scene.hpp"

namespace sfumato {

/// The object's model, or null for a shape.
const Model* model_of(const Object& object);

template <class Range>
std::vector<std::string> names_of(const Range& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

/// The index of the name `wanted`, or else the index that it spells as a number from 0.
std::optional<int> find_choice(const std::string& wanted, const std::vector<std::string>& names);

/// The clip that a model's object plays: its own, the settings' if it has that one, or its first. Null if it has none.
const Clip* chosen_clip(const Settings& settings, const Object& object);

std::optional<int> chosen_variant(const Settings& settings, const Model& model);

struct ModelCamera {
  std::string name;
  FieldOfView view;
  const Object* object = nullptr;
  int node = 0;
};

std::vector<ModelCamera> model_cameras(const Scene& scene);

/// The settings' camera, or the first.
std::optional<ModelCamera> chosen_camera(const Scene& scene);

}  // namespace sfumato
