#pragma once

#include <memory>
#include <vector>

#include "sfumato/model.hpp"

namespace sfumato::gltf {

/// glTF's points and lines have no size, so this gives them one from the size of the whole model at rest.
/// `meshes` are those that the nodes' parts point to.
void set_radii(const std::vector<Node>& nodes, const std::vector<std::shared_ptr<Mesh>>& meshes);

}  // namespace sfumato::gltf
