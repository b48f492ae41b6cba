// The steps from a glTF document to a Model, and what they share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/gltf/document.hpp"
#include "io/gltf/json.hpp"
#include "sfumato/material.hpp"
#include "sfumato/model.hpp"

namespace sfumato::gltf {

/// The nodes that the default scene needs, parents first: its own, and the joints of their skins with all above them.
class Hierarchy {
 public:
  struct Entry {
    Json json;
    std::optional<int> parent;  ///< Into entries().
    bool in_scene = false;      ///< Otherwise it only carries joints.
  };

  explicit Hierarchy(const Json& root);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Where the node that a glTF index refers to is in entries(), if it is needed.
  [[nodiscard]] std::optional<int> find(const Json& index) const { return places_[index.in("nodes").position()]; }

 private:
  std::vector<Entry> entries_;
  std::vector<std::optional<int>> places_;
};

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

/// One primitive of a glTF mesh, with only the vertices that it uses. It has no indices if there is nothing to draw.
Mesh read_primitive(Document& document, const Json& primitive);

/// The names of the attributes that read_primitive looks for.
std::vector<std::string> attributes_to_read(const Json& primitive);

/// Equal for primitives that read_primitive makes the same mesh of.
std::string geometry_signature(const Json& primitive);

/// These entries of `materials`, with their images decoded. An absent one gives glTF's default material.
std::vector<Material> read_materials(Document& document, const std::vector<Json>& entries);

/// Whether a primitive's material ignores alpha.
bool is_opaque(const Json& primitive);

}  // namespace sfumato::gltf
