#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "io/parse.hpp"
#include "io/scene_file/scene_tree.hpp"

namespace sfumato::scene_file {
namespace {

using Kind = Value::Kind;

constexpr std::array<std::string_view, 7> kSections{"image",    "render", "camera", "environment",
                                                    "material", "object", "light"};
constexpr std::string_view kBareInKeys = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

bool is_control(unsigned char c) { return c < ' ' || c == 0x7f; }

std::string in_quotes(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += is_control(c) ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
  }
  return '"' + escaped + '"';
}

std::string key_text(const std::string& key) {
  return !key.empty() && key.find_first_not_of(kBareInKeys) == std::string::npos ? key : in_quotes(key);
}

std::string word_text(const Value& value) {
  if (!value.file.empty()) {
    const std::string path = std::filesystem::absolute(value.file).string();
    if (std::ranges::any_of(path, [](char c) { return c == '\\' || is_control(c); })) {
      throw Error{{{path}, "a scene file cannot name this path", "rename it, with no backslash or control character"}};
    }
    return in_quotes(path);
  }
  // A word goes bare only if it comes back letter for letter: 007 may be a name.
  const std::optional<double> number = to_number<double>(value.word);
  const bool is_bare = number ? fmt::to_string(*number) == value.word : value.word == "true" || value.word == "false";
  return is_bare ? value.word : in_quotes(value.word);
}

/// The keys of a table that are not displaced: the file's own in their order, and then the overrides.
std::vector<const Value*> entries_of(const Value& table) {
  std::vector<const Value*> entries;
  for (const Value& item : table.items) {
    if (!item.is_displaced) entries.push_back(&item);
  }
  std::ranges::sort(entries, {}, [](const Value* entry) {
    const Place& at = entry->key_place;
    return entry->is_override() ? std::tuple{1, 0, 0, entry} : std::tuple{0, at.line, at.column, entry};
  });
  return entries;
}

std::string inline_text(const Value& value) {
  if (value.kind == Kind::kWord) return word_text(value);
  std::vector<std::string> parts;
  if (value.kind == Kind::kList) {
    std::ranges::transform(value.items, std::back_inserter(parts), inline_text);
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  for (const Value* entry : entries_of(value)) parts.push_back(key_text(entry->key) + " = " + inline_text(*entry));
  return fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::string section_text(const std::string& header, const Value& table) {
  std::string text = header + '\n';
  for (const Value* entry : entries_of(table)) text += key_text(entry->key) + " = " + inline_text(*entry) + '\n';
  return text;
}

}  // namespace

std::string write_toml(const Value& root) {
  std::vector<std::string> sections;
  for (const std::string_view name : kSections) {
    const auto found = std::ranges::find(root.items, name, &Value::key);
    if (found == root.items.end()) continue;
    if (found->kind == Kind::kList) {
      for (const Value& item : found->items) sections.push_back(section_text(fmt::format("[[{}]]", name), item));
    } else if (name == "material") {
      for (const Value* item : entries_of(*found)) {
        sections.push_back(section_text(fmt::format("[material.{}]", key_text(item->key)), *item));
      }
    } else {
      sections.push_back(section_text(fmt::format("[{}]", name), *found));
    }
  }
  std::string text = fmt::to_string(fmt::join(sections, "\n"));
  parse_toml(std::make_shared<const Source>(Source{"the new scene file", text}));  // refuses what is not UTF-8
  return text;
}

}  // namespace sfumato::scene_file
