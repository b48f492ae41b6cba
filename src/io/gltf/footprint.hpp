#pragma once

#include "io/gltf/document.hpp"
#include "io/gltf/hierarchy.hpp"

namespace sfumato::gltf {

/// Adds up what the model would take from the counts that the file gives, and throws if that is past a limit or the
/// memory that is left. A few bytes of glTF can name the same large array any number of times, or one of zeros.
void require_room(Document& document, const Hierarchy& hierarchy);

}  // namespace sfumato::gltf
