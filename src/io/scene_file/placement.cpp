#include "io/scene_file/placement.hpp"

#include <algorithm>

#include "io/scene_file/convert.hpp"

namespace sfumato::scene_file {
namespace {

Double3 to_scale(const Value& value) { return to_numbers<double, 3>(value, {}, Count::kOneForAll); }

Key read_key(const Value& value) {
  Table table{value};
  Key key;
  const Value* time = table.find("time");
  read(time, key.time);
  read(table.find("position"), key.position);
  read(table.find("rotate"), key.rotate);
  if (const Value* scale = table.find("scale")) key.scale = to_scale(*scale);
  read(table.find("look_at"), key.look_at);
  table.refuse_unknown_keys();
  if (time == nullptr) fail(value.place, "this key has no time", "add one in seconds, such as time = 0");
  return key;
}

std::vector<Key> read_keys(const Value& list) {
  if (list.kind != Value::Kind::kList) fail_as_not(list, "a list of tables", "write [{ time = 0, ... }, ...]");
  std::vector<Key> keys;
  for (const Value& item : list.items) {
    const Key key = read_key(item);
    if (!keys.empty() && key.time <= keys.back().time) {
      fail(item.place, "this key is not later than the one before it", "list the keys in order of time");
    }
    keys.push_back(key);
  }
  return keys;
}

bool is_keyed(const Placement& placement, std::optional<Double3> Key::* part) {
  return std::ranges::any_of(placement.keys, [&](const Key& key) { return (key.*part).has_value(); });
}

}  // namespace

std::optional<Placement> read_placement(Table& table) {
  table.allow_one_of("rotate", "look_at");
  Placement placement;
  bool is_placed = false;
  const auto find = [&](std::string_view key) {
    const Value* value = table.find(key);
    is_placed |= value != nullptr;
    return value;
  };

  read(find("position"), placement.position);
  read(find("velocity"), placement.velocity);
  read(find("spin"), placement.spin);
  if (const Value* scale = find("scale")) {
    placement.scale = to_scale(*scale);
    if (std::ranges::count(placement.scale, 0) > 0) fail(scale->place, "a scale of 0 leaves nothing", "1 keeps a size");
  }
  const Value* keys = find("keys");
  if (keys != nullptr) placement.keys = read_keys(*keys);

  const Value* rotate = find("rotate");
  const Value* look_at = find("look_at");
  read(rotate, placement.rotate);
  read(look_at, placement.look_at);
  const bool is_aimed = look_at != nullptr || is_keyed(placement, &Key::look_at);
  const bool is_turned = rotate != nullptr && (!rotate->is_edit() || placement.rotate != Double3{});
  if (keys != nullptr && is_aimed && (is_turned || is_keyed(placement, &Key::rotate))) {
    fail(keys->key_place, "'rotate' and 'look_at' cannot both be given", "use one of them, in the keys and outside");
  }
  if (look_at != nullptr && !look_at->is_edit() && placement.look_at == placement.position && placement.keys.empty()) {
    fail(look_at->place, "'look_at' is the same point as 'position'",
         "move one of them; position is 0, 0, 0 unless set");
  }

  const Value* up = table.find("up");
  if (up != nullptr && !up->is_edit()) table.find_if(is_aimed, "up", "what has no 'look_at'");
  is_placed |= up != nullptr;
  read(up, placement.up);
  if (up != nullptr && placement.up == Double3{}) fail(up->place, "'up' has no direction", "the default is [0, 1, 0]");
  return is_placed ? std::optional{placement} : std::nullopt;
}

}  // namespace sfumato::scene_file
