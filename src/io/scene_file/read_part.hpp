// From the tables of the tree to a scene and its parts. Models and images are only requested from the Assets.
#pragma once

#include "io/scene_file/assets.hpp"
#include "scene/schema/tables.hpp"

namespace sfumato::scene_file {

/// Reads the tables of a scene file over what `scene` already holds.
void read_scene(Table& root, Scene& scene, Assets& assets, const WarningHandler& warn);

/// Sets those keys of the part that the table has, and refuses any others. Reading a scene file is editing a new part.
void read_part(Table table, Settings& settings, Assets& assets);
void read_part(Table table, Camera& camera, Assets& assets);
void read_part(Table table, Environment& environment, Assets& assets);
void read_part(Table table, Material& material, Assets& assets);
void read_part(Table table, Object& object, Assets& assets);
void read_part(Table table, Light& light, Assets& assets);

/// Reads a material's number or colour, the path of an image, or the table of a texture.
template <class T>
void read_textured(const Value& value, Textured<T>& into, const schema::Row& row, Assets& assets);

schema::GeometryKeys geometry_keys_of(const Object& object);

}  // namespace sfumato::scene_file
