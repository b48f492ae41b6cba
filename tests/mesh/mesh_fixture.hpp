#pragma once

#include "math/vector.hpp"
#include "sfumato/read_model.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {

/// Writes model files into a folder, and reads them back.
class MeshFixture : public testing::Test {
 protected:
  const Model& read(const std::filesystem::path& file) {
    warnings.clear();
    model = read_model(file, [&](const Diagnostic& warning) { warnings += to_string(warning, "warning") + "\n"; });
    return *model;
  }

  /// The first part.
  Mesh mesh_of(const std::filesystem::path& name, std::string_view bytes) {
    for (const Node& node : read(scratch.write(name, bytes)).nodes) {
      if (!node.parts.empty()) return *node.parts[0].mesh;
    }
    return {};
  }

  testing::AssertionResult refuses(const std::filesystem::path& name, std::string_view bytes, std::string_view words) {
    return fails_with(words, [&] { mesh_of(name, bytes); });
  }

  [[nodiscard]] bool warned_of(std::string_view words) const { return warnings.find(words) != std::string::npos; }

  /// A PNG of one linear colour.
  void paint(const std::filesystem::path& name, const Float4& color) {
    write_image(scratch.write(name, ""), {{1, 1}, {color}}, {Tonemap::kNone});
  }

  Scratch scratch;
  std::shared_ptr<const Model> model;
  std::string warnings;
};

/// Each corner of each triangle in turn.
inline std::vector<Float3> corners_of(const Mesh& mesh) {
  std::vector<Float3> corners(mesh.indices.size());
  for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = mesh.positions.at(mesh.indices[i]);
  return corners;
}

/// Along the triangle's front.
inline Vec3<float> area_of(const Mesh& mesh, std::size_t triangle) {
  const auto corner = [&](std::size_t i) { return to_vec(mesh.positions.at(mesh.indices.at(3 * triangle + i))); };
  return cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.f;
}

}  // namespace sfumato::test
