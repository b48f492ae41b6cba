// The steps from a glTF document to a Model, in the order in which read_gltf() takes them.
#pragma once

#include <vector>

#include "io/gltf/document.hpp"
#include "io/gltf/hierarchy.hpp"
#include "sfumato/model.hpp"

namespace sfumato::gltf {

/// Adds up what the model would take from the counts that the file gives, and throws if that is past a limit or the
/// memory that is left. A few bytes of glTF can name the same large array any number of times, or one of zeros.
void require_room(Document& document, const Hierarchy& hierarchy);

/// A node for each entry of the hierarchy, with its transform, instances, camera and lamp, but no parts yet.
std::vector<Node> read_nodes(Document& document, const Hierarchy& hierarchy);

/// The same map as a translation, a rotation and a scale. glTF allows a node's matrix no shear.
Trs decomposed(const Matrix& matrix);

/// From the 16 numbers of a glTF matrix, which go column by column.
template <class Number>
Matrix from_columns(const Number* columns) {
  Matrix matrix{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 4; ++column) matrix[row][column] = columns[4 * column + row];
  }
  return matrix;
}

/// Gives the model's nodes their parts and morph weights, and the model the materials and variants of those.
/// Meshes and images are decoded in parallel. Primitives with the same geometry share one Mesh.
void add_parts(Document& document, const Hierarchy& hierarchy, Model& model);

/// Gives a skin to each node that names one and has parts with joints.
void add_skins(Document& document, const Hierarchy& hierarchy, Model& model);

/// Adds the animations that move any of the model's nodes, with their keys as they are.
void add_clips(Document& document, const Hierarchy& hierarchy, Model& model);

}  // namespace sfumato::gltf
