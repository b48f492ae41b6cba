#pragma once

#include <unordered_set>

#include "sfumato/scene.hpp"

namespace sfumato {

/// Throws Error unless every value is in range, every name is known and no settings contradict each other. The models
/// and meshes of `checked`, which has passed before, are not looked through again.
void validate(const Scene& scene, const Scene& checked = {});

/// Throws Error unless the model keeps the promises of model.hpp. Skips the meshes in `checked`, and adds the model's.
void validate(const Model& model, std::unordered_set<const Mesh*>& checked);

}  // namespace sfumato
