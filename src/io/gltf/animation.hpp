#pragma once

#include "io/gltf/document.hpp"
#include "io/gltf/hierarchy.hpp"
#include "sfumato/model.hpp"

namespace sfumato::gltf {

/// Gives a skin to each node that names one and has parts with joints.
void add_skins(Document& document, const Hierarchy& hierarchy, Model& model);

/// Adds the animations that move any of the model's nodes, with their keys as they are.
void add_clips(Document& document, const Hierarchy& hierarchy, Model& model);

}  // namespace sfumato::gltf
