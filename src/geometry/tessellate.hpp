#pragma once

#include <memory>

#include "sfumato/scene.hpp"

namespace sfumato {

/// A simple shape as triangles, with the same UVs. Round shapes come within 0.1% of their radius.
std::shared_ptr<const Mesh> tessellate(ShapeType type);

}  // namespace sfumato
