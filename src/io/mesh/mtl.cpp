// The syntax of MTL files. mtl_material.cpp has their meaning.
#include "io/mesh/mtl.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "io/file.hpp"
#include "io/mesh/companions.hpp"
#include "io/mesh/text.hpp"

namespace sfumato {
namespace {

/// Takes up to `most` numbers into the start of `numbers`, and stops at anything else.
Float3 take_numbers(std::string_view& rest, Float3 numbers, std::size_t most) {
  for (std::size_t i = 0; i < most; ++i) {
    std::string_view ahead = rest;
    const auto number = to_number<float>(take_word(ahead));
    if (!number || !std::isfinite(*number)) break;
    numbers[i] = *number;
    rest = ahead;
  }
  return numbers;
}

MtlMap parse_map(std::string_view rest) {
  static const std::set<std::string_view> ignored{"-blendu",     "-blendv", "-boost", "-cc",
                                                  "-colorspace", "-texres", "-type"};
  MtlMap map;
  Float3 scale{1, 1, 1};
  Float3 offset{};
  for (;;) {
    map.name = as_name(rest);
    const std::string_view option = take_word(rest);
    if (option == "-s") {
      scale = take_numbers(rest, scale, 3);
    } else if (option == "-o") {
      offset = take_numbers(rest, offset, 3);
    } else if (option == "-t") {
      take_numbers(rest, {}, 3);
    } else if (option == "-bm") {
      map.bump_scale = take_numbers(rest, {1}, 1)[0];
    } else if (option == "-mm") {
      const Float3 range = take_numbers(rest, {0, 1}, 2);
      map.texture.bias = range[0];
      map.texture.gain = range[1];
    } else if (option == "-clamp") {
      map.texture.wrap.fill(take_word(rest) == "on" ? Wrap::kClamp : Wrap::kRepeat);
    } else if (option == "-imfchan") {
      if (const std::size_t channel = std::string_view{"rgbm"}.find(take_word(rest)); channel < 4)
        map.channel = channel;
    } else if (ignored.contains(option)) {
      take_word(rest);
    } else {
      break;
    }
  }
  map.texture.uv_transform = scaled_from_bottom_left({scale[0], scale[1]}, {offset[0], offset[1]});
  return map;
}

Color parse_value(std::string_view rest, const Text& text) {
  const auto number = [&](std::string_view word) {
    const auto value = static_cast<float>(text.number<double>(word));
    if (!std::isfinite(value)) throw Error{{text.locate(word), "this number is not finite", "correct it"}};
    return value;
  };
  std::string_view word = take_argument(rest);
  if (word == "-halo") word = take_argument(rest);
  const float first = number(word);
  word = take_argument(rest);
  if (word.empty()) return {first, first, first};
  return {first, number(word), number(take_argument(rest))};
}

}  // namespace

void MtlLibrary::read(const std::filesystem::path& file) {
  static const std::set<std::string> values{"ka",    "kd", "ks", "ke", "tf", "ns",  "ni",    "d",     "tr",
                                            "illum", "pr", "pm", "ps", "pc", "pcr", "aniso", "anisor"};
  static const std::set<std::string> maps{"map_kd", "map_ke",   "map_d", "map_pr", "map_pm",
                                          "map_ps", "map_bump", "bump",  "norm"};
  const std::string bytes = read_file(file);
  if (!bytes.empty()) require_content(bytes, file);
  const Text text{bytes, file};
  const bool from_blender = text.all().starts_with("# Blender");

  MtlEntry* entry = nullptr;
  for (std::string_view lines = text.all(); !lines.empty();) {
    std::string_view rest = take_statement(lines);
    const std::string keyword = lower_case(take_argument(rest));
    if (keyword == "newmtl") entry = &(entries_[std::string{as_name(rest)}] = {file, from_blender});
    if (entry == nullptr || trimmed(rest).empty()) continue;
    if (values.contains(keyword)) entry->values[keyword] = parse_value(rest, text);
    if (keyword == "map_ns" || keyword == "map_refl" ? from_blender : maps.contains(keyword)) {
      entry->maps[keyword] = parse_map(rest);
    }
  }
}

std::vector<Material> MtlLibrary::materials(const std::vector<std::string>& names, const WarningHandler& warn) const {
  std::map<std::filesystem::path, Bitmaps> bitmaps;
  for (const std::string& name : names) {
    const MtlEntry& entry = entries_.at(name);
    for (const auto& [keyword, map] : entry.maps) bitmaps[entry.file][map.name] = nullptr;
  }
  for (auto& [file, wanted] : bitmaps) read_textures(wanted, file, warn);

  std::vector<Material> materials;
  for (const std::string& name : names) {
    MtlEntry entry = entries_.at(name);
    for (auto& [keyword, map] : entry.maps) map.texture.bitmap = bitmaps[entry.file][map.name];
    materials.push_back(to_material(name, entry, warn));
  }
  return materials;
}

}  // namespace sfumato
