#include "io/scene_file/scene_tree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/file.hpp"
#include "io/scene_file/convert.hpp"
#include "io/scene_file/override.hpp"
#include "io/scene_file/toml_tree.hpp"

namespace sfumato::scene_file {
namespace {

/// The tree of a scene file with one object, which is the model.
Value tree_of_model(const std::filesystem::path& file) {
  const Place place{std::make_shared<const Source>(Source{file, "", true})};
  const auto word = [&](const char* key, const std::filesystem::path& text) {
    return Value{Value::Kind::kWord, key, text.string(), {}, place, place};
  };
  const std::vector<Value> keys{word("file", file), word("name", file.stem()), word("up_axis", "auto")};
  const Value object{Value::Kind::kTable, "object", "", keys, place, place};
  return {.items = {Value{Value::Kind::kList, "object", "", {object}, place, place}}, .place = place};
}

Value tree_of_toml(const std::filesystem::path& file) {
  std::string text = read_file(file);
  return parse_toml(std::make_shared<const Source>(Source{file, std::move(text)}));
}

/// The key `render.allow`, as a list; null if there is none.
Value* allow_list(Value& tree) {
  const auto render = std::ranges::find(tree.items, "render", &Value::key);
  if (render == tree.items.end()) return nullptr;
  const auto allow = std::ranges::find(render->items, "allow", &Value::key);
  if (allow == render->items.end()) return nullptr;
  if (allow->kind != Value::Kind::kList) {
    *allow = Value{Value::Kind::kList, allow->key, "", {*allow}, allow->place, allow->key_place};
  }
  return &*allow;
}

}  // namespace

bool is_scene_file(const std::filesystem::path& input) { return extension_of(input) == ".toml"; }

Value tree_of(const std::filesystem::path& input) {
  return is_scene_file(input) ? tree_of_toml(input) : tree_of_model(input);
}

void apply_or_add(const Override& change, Value& tree) {
  const Value* before = key_for(change) == "render.allow" ? allow_list(tree) : nullptr;
  const std::vector<Value> earlier = before != nullptr ? before->items : std::vector<Value>{};
  apply_override(change, tree);
  if (Value* after = allow_list(tree)) after->items.insert(after->items.begin(), earlier.begin(), earlier.end());
}

Folders allowed_folders(Value& tree) {
  Folders folders;
  const Value* list = allow_list(tree);
  if (list == nullptr) return folders;
  for (const Value& item : list->items) {
    read(&item, folders.emplace_back());
    if (std::error_code ignored; !std::filesystem::is_directory(folders.back(), ignored)) {
      fail(item.place, fmt::format("there is no folder '{}'", folders.back().string()), "check the path");
    }
  }
  return folders;
}

}  // namespace sfumato::scene_file
