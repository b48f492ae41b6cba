#pragma once

#include <span>

#include "sfumato/model.hpp"

namespace sfumato {

/// SketchUp, and so ShapeNet, writes each side of a face as a triangle of its own, for viewers that cull backs. Where
/// the two are in different parts, this lifts one a hair off the other, so that each side shows its own material.
/// The parts share one space.
void part_twin_faces(std::span<Part> parts);

}  // namespace sfumato
