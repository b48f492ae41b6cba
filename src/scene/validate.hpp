#pragma once

#include "sfumato/scene.hpp"

namespace sfumato {

/// Throws Error unless every value is in range, every name is known and no settings contradict each other.
void validate(const Scene& scene);

/// Throws Error unless the model keeps the promises of model.hpp.
void validate(const Model& model);

}  // namespace sfumato
