// Visits the members of any public struct by name, for fingerprints and pickles.
#pragma once

#include <concepts>

#include "scene/schema/tables.hpp"

namespace sfumato::schema {

/// Calls `visit(name, member)` for each member of a struct that has a table.
template <class Struct>
void for_each_member(Struct& whole, auto visit) {
  for_each_row<std::remove_const_t<Struct>>([&](const auto& row) { visit(row.name, whole.*row.member); });
}

/// Takes the first name off a list such as "width, height".
constexpr std::string_view take_name(std::string_view& list) {
  list.remove_prefix(list.find_first_not_of(", "));
  const std::string_view name = list.substr(0, list.find(','));
  list.remove_prefix(name.size());
  return name;
}

/// Defines for_each_member() for a struct with no keys. It compiles only if the list has all the members, in order.
#define SFUMATO_MEMBERS(Type, ...)                                                 \
  template <class Struct>                                                          \
    requires std::same_as<const Struct, const Type>                                \
  void for_each_member(Struct& whole, auto visit) {                                \
    auto& [__VA_ARGS__] = whole;                                                   \
    std::string_view names = #__VA_ARGS__;                                         \
    [&](auto&... member) { (visit(take_name(names), member), ...); }(__VA_ARGS__); \
  }

SFUMATO_MEMBERS(Size, width, height)
SFUMATO_MEMBERS(Bitmap, size, channels, precision, texels)
SFUMATO_MEMBERS(Texture, bitmap, srgb, channel, gain, bias, uv_set, uv_transform, wrap, nearest)
SFUMATO_MEMBERS(Textured<float>, factor, texture)
SFUMATO_MEMBERS(Textured<Color>, factor, texture)
SFUMATO_MEMBERS(FieldOfView, projection, height, aspect)
SFUMATO_MEMBERS(MorphTarget, positions, normals, tangents)
SFUMATO_MEMBERS(JointWeights, joints, weights)
SFUMATO_MEMBERS(Mesh, topology, indices, positions, normals, tangents, uvs, colors, radius, joint_sets, morph_targets)
SFUMATO_MEMBERS(Part, mesh, material, variant_materials)
SFUMATO_MEMBERS(Trs, translation, rotation, scale)
SFUMATO_MEMBERS(Node, name, parent, transform, matrix, parts, instances, skin, morph_weights, camera, lamp)
SFUMATO_MEMBERS(Skin, joints, inverse_bind_matrices)
SFUMATO_MEMBERS(Channel, node, property, interpolation, times, values)
SFUMATO_MEMBERS(Clip, name, channels)
SFUMATO_MEMBERS(Model, file, up, nodes, materials, skins, clips, variants)
SFUMATO_MEMBERS(Light, lamp, placement)
SFUMATO_MEMBERS(Shape, type, size)
SFUMATO_MEMBERS(Scene, settings, camera, environment, materials, objects, lights)

}  // namespace sfumato::schema
