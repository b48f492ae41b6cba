#pragma once

#include "io/gltf/document.hpp"
#include "io/gltf/hierarchy.hpp"
#include "sfumato/model.hpp"

namespace sfumato::gltf {

/// Gives the model's nodes their parts and morph weights, and the model the materials and variants of those.
/// Meshes and images are decoded in parallel. Primitives with the same geometry share one Mesh.
void add_parts(Document& document, const Hierarchy& hierarchy, Model& model);

}  // namespace sfumato::gltf
