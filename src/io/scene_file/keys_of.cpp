// From the parts of a scene to the values of their keys: the reverse of read_part.cpp.
#include <fmt/format.h>

#include "io/parse.hpp"
#include "io/scene_file/read_part.hpp"

namespace sfumato {
namespace scene_file {
namespace {

template <class Struct>
void add_keys(Value& table, const Struct& part, std::string_view kind = "");

Value asset_value(Asset asset) {
  return {.kind = Value::Kind::kAsset, .asset = std::make_shared<const Asset>(std::move(asset))};
}

/// What is empty or infinite is unset.
template <class T>
Value to_value(const T& member) {
  using enum Value::Kind;
  if constexpr (Named<T>) {
    return to_value(name_of(member));
  } else if constexpr (std::is_integral_v<T>) {
    return {.kind = std::is_same_v<T, bool> ? kFlag : kInteger, .number = static_cast<double>(member)};
  } else if constexpr (std::is_same_v<T, double>) {
    return {.kind = std::isfinite(member) ? kNumber : kUnset, .number = member};
  } else if constexpr (std::is_same_v<T, float>) {  // as the double with the same digits, so that 0.8f is 0.8
    return to_value(to_number<double>(fmt::to_string(member)).value_or(member));
  } else if constexpr (std::is_convertible_v<T, std::string>) {
    return {.kind = member.empty() ? kUnset : kWord, .word = member};
  } else if constexpr (std::is_same_v<T, Size>) {
    return to_value(std::array{member.width, member.height});
  } else if constexpr (std::is_same_v<T, Key>) {
    Value table;
    add_keys(table, member);
    std::erase_if(table.items, [](const Value& item) { return item.kind == Value::Kind::kUnset; });
    return table;
  } else if constexpr (requires { member.texture; }) {
    if (!member.texture) return to_value(member.factor);
    Value table{.items = {asset_value(*member.texture), to_value(member.factor)}};
    table.items[0].key = "file";
    table.items[1].key = "factor";
    return table;
  } else if constexpr (requires { member.use_count(); }) {
    return member ? asset_value(member) : Value{kUnset};
  } else if constexpr (requires { member.has_value(); }) {
    return member ? to_value(*member) : Value{kUnset};
  } else {
    Value list{kList};
    for (const auto& item : member) list.items.push_back(to_value(item));
    return list;
  }
}

void add_key(Value& table, const schema::Row& row, Value value, std::string_view kind) {
  if (row.traits.at_load) return;
  const bool lacks_image = row.traits.texels == schema::Texels::kNormals && value.kind != Value::Kind::kTable;
  if (lacks_image || !row.applies_to(kind)) value = {Value::Kind::kUnset};
  value.key = row.key();
  if (value.kind == Value::Kind::kList) {
    for (Value& item : value.items) item.key = value.key;
  }
  table.items.push_back(std::move(value));
}

template <class Struct>
void add_keys(Value& table, const Struct& part, std::string_view kind) {
  schema::for_each_field<Struct>([&](const auto& field) { add_key(table, field, to_value(part.*field.member), kind); });
}

void unset_key(Value& table, const std::string& key) {
  *std::ranges::find(table.items, key, &Value::key) = {Value::Kind::kUnset, key};
}

void add_part(Value& table, const auto& part) { add_keys(table, part); }

void add_part(Value& table, const Placement& placement) {
  add_keys(table, placement);
  if (placement.look_at) unset_key(table, "rotate");
}

void add_part(Value& table, const Camera& camera) {
  add_part(table, camera.placement.value_or(Placement{}));
  if (!camera.placement) {
    for (Value& item : table.items) item = {Value::Kind::kUnset, item.key};
  }
  add_keys(table, camera);
}

void add_part(Value& table, const Environment& environment) {
  add_keys(table, environment);
  if (environment.map) unset_key(table, "color");
}

void add_part(Value& table, const Object& object) {
  const schema::GeometryKeys geometry = geometry_keys_of(object);
  add_keys(table, object);
  add_keys(table, geometry, geometry.shape ? name_of(*geometry.shape) : "model");
  add_part(table, object.placement);
}

void add_part(Value& table, const Light& light) {
  add_keys(table, light.lamp, name_of(light.lamp.type));
  add_part(table, light.placement);
}

}  // namespace
}  // namespace scene_file

template <class Part>
Value keys_of(const Part& part) {
  Value table;
  scene_file::add_part(table, part);
  return table;
}

template Value keys_of(const Settings&);
template Value keys_of(const Camera&);
template Value keys_of(const Environment&);
template Value keys_of(const Material&);
template Value keys_of(const Object&);
template Value keys_of(const Light&);

}  // namespace sfumato
