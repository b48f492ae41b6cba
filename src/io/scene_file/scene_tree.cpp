#include "io/scene_file/scene_tree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/file.hpp"
#include "io/scene_file/convert.hpp"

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

}  // namespace

bool is_scene_file(const std::filesystem::path& input) { return extension_of(input) == ".toml"; }

Value tree_of(const std::filesystem::path& input) {
  if (!is_scene_file(input)) return tree_of_model(input);
  std::string text = read_file(input);
  return parse_toml(std::make_shared<const Source>(Source{input, std::move(text)}));
}

Folders allowed_folders(const Value& tree) {
  const auto render = std::ranges::find(tree.items, "render", &Value::key);
  if (render == tree.items.end()) return {};
  const auto allow = std::ranges::find(render->items, "allow", &Value::key);
  if (allow == render->items.end()) return {};
  Folders folders;
  for (const Value& item : as_list(*allow)) {
    read(&item, folders.emplace_back());
    if (std::error_code ignored; !std::filesystem::is_directory(folders.back(), ignored)) {
      fail(item.place, fmt::format("there is no folder '{}'", folders.back().string()), "check the path");
    }
  }
  return folders;
}

}  // namespace sfumato::scene_file
