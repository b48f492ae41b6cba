#pragma once

#include <vector>

#include "io/gltf/document.hpp"
#include "io/gltf/hierarchy.hpp"
#include "sfumato/model.hpp"

namespace sfumato::gltf {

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

}  // namespace sfumato::gltf
