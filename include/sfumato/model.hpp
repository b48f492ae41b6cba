#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sfumato/material.hpp"
#include "sfumato/optics.hpp"
#include "sfumato/types.hpp"

namespace sfumato {

/// The value is the number of indices that one primitive takes.
enum class Topology : std::uint8_t { kPoints = 1, kLines = 2, kTriangles = 3 };

/// Offsets that a morph target adds to each vertex at weight 1. Any may be empty.
struct MorphTarget {
  std::vector<Float3> positions{};
  std::vector<Float3> normals{};
  std::vector<Float3> tangents{};
};

/// Four of the joints that move a vertex.
struct JointWeights {
  std::array<std::uint16_t, 4> joints{};
  Float4 weights{};
};

/// Primitives of one material. Each attribute is empty, or has an entry for every position.
struct Mesh {
  Topology topology = Topology::kTriangles;
  std::vector<std::uint32_t> indices{};  ///< A triangle's front is where its corners run anticlockwise.
  std::vector<Float3> positions{};
  std::vector<Float3> normals{};   ///< Without them, triangles are flat.
  std::vector<Float4> tangents{};  ///< The bitangent is cross(normal, xyz) * w. Without them, they follow the UVs.
  std::array<std::vector<Float2>, 2> uvs{};
  std::vector<Float4> colors{};  ///< Linear; they multiply the material's colour and opacity.
  float radius = 0;              ///< Of the spheres and rods that points and lines are drawn as.

  std::vector<std::vector<JointWeights>> joint_sets{};
  std::vector<MorphTarget> morph_targets{};
};

/// A mesh with its material.
struct Part {
  std::shared_ptr<const Mesh> mesh{};
  int material = 0;                        ///< Into Model::materials.
  std::map<int, int> variant_materials{};  ///< From an index into Model::variants, to the material used with it.
};

/// Scale, then rotation, then translation.
struct Trs {
  Double3 translation{0, 0, 0};
  Double4 rotation{0, 0, 0, 1};  ///< A unit quaternion: x, y, z, w.
  Double3 scale{1, 1, 1};
};

struct Node {
  std::string name{};
  std::optional<int> parent{};  ///< Always earlier in Model::nodes.
  Trs transform{};
  std::optional<Matrix> matrix{};  ///< In place of `transform`, for a node that is not animated.

  std::vector<Part> parts{};
  std::vector<Trs> instances{};  ///< If there are any, the parts are drawn once for each, inside the node.
  std::optional<int> skin{};     ///< Skinned parts follow their joints, and ignore this node's own transform.
  std::vector<float> morph_weights{};

  std::optional<FieldOfView> camera{};
  std::optional<Lamp> lamp{};
};

struct Skin {
  std::vector<int> joints{};  ///< Into Model::nodes.
  std::vector<Matrix> inverse_bind_matrices{};
};

enum class Interpolation : std::uint8_t { kStep, kLinear, kCubic };
enum class Animated : std::uint8_t { kTranslation, kRotation, kScale, kMorphWeights };

/// One property of one node over time, held before the first key and after the last.
struct Channel {
  int node = 0;
  Animated property = Animated::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<float> times{};   ///< Seconds, never decreasing.
  std::vector<float> values{};  ///< Key after key. A cubic key is an in-tangent, a value and an out-tangent.
};

struct Clip {
  std::string name{};
  std::vector<Channel> channels{};
};

enum class UpAxis : std::uint8_t { kY, kZ, kX };

/// What a model file holds, in glTF's terms.
struct Model {
  std::filesystem::path file{};
  UpAxis up = UpAxis::kY;  ///< What is usual for its format. The coordinates are the file's own.
  std::vector<Node> nodes{};
  std::vector<Material> materials{};
  std::vector<Skin> skins{};
  std::vector<Clip> clips{};
  std::vector<std::string> variants{};
};

}  // namespace sfumato
