// Models that are made in code.
#pragma once

#include <span>

#include "sfumato/model.hpp"

namespace sfumato {

/// A model of one mesh, in a neutral material, or a white one if the vertices have colours. Points need no indices,
/// and without a radius they get one at which they just close up into a surface.
Model make_model(Mesh mesh);

/// The model once under each transform, with its animation. The copies share their meshes and materials.
Model place_copies(const Model& model, std::span<const Matrix> transforms);

}  // namespace sfumato
