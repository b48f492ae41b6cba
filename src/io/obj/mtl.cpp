// The syntax of MTL files. mtl_material.cpp has their meaning.
#include "io/obj/mtl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/decompression_guard.hpp"
#include "io/file.hpp"
#include "io/model/formats.hpp"
#include "io/model/textures.hpp"
#include "io/text.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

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
    const std::string_view from_here = rest;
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
      map.name = as_name(from_here);
      break;
    }
  }
  map.texture.uv_transform = scaled_from_bottom_left({scale[0], scale[1]}, {offset[0], offset[1]});
  return map;
}

/// From CIE XYZ to linear Rec. 709 (IEC 61966-2-1).
Color from_xyz(const Color& xyz) {
  const auto [x, y, z] = xyz;
  return {3.2406f * x - 1.5372f * y - 0.4986f * z, -0.9689f * x + 1.8758f * y + 0.0415f * z,
          0.0557f * x - 0.2040f * y + 1.0570f * z};
}

/// Parses a statement's number or colour. Warns and returns nothing for a form that is valid but not supported.
std::optional<Color> parse_value(std::string_view rest, const Text& text, const WarningHandler& warn) {
  const std::string_view whole = trimmed(rest);
  std::string_view word = take_argument(rest);
  if (word == "spectral") {
    warn({text.locate(word), "a spectral curve is not read, so this value is left out", "give red, green and blue"});
    return std::nullopt;
  }
  const bool is_xyz = word == "xyz";
  if (is_xyz || word == "-halo") word = take_argument(rest);
  Color value{};
  value.fill(text.number<float>(word));
  if (word = take_argument(rest); !word.empty()) {
    value[1] = text.number<float>(word);
    value[2] = text.number<float>(take_argument(rest));
  }
  if (is_xyz) value = from_xyz(value);
  if (std::ranges::all_of(value, [](float part) { return std::isfinite(part); })) return value;
  warn({text.locate(whole), "this value is not finite, and is left out", "correct it"});
  return std::nullopt;
}

}  // namespace

std::set<std::string> map_names_in(const std::filesystem::path& file) {
  static const std::set<std::string> other_maps{"bump", "decal", "disp", "norm", "refl"};
  const std::string bytes = read_file(file);
  std::set<std::string> names;
  for (std::string_view lines = Text{without_padding(bytes), file}.all(); !lines.empty();) {
    check_stop_in_loop();
    std::string_view rest = take_statement(lines);
    const std::string keyword = lower_case(take_argument(rest));
    if (keyword.starts_with("map_") || other_maps.contains(keyword)) names.insert(parse_map(rest).name);
  }
  return names;
}

void MtlLibrary::read(const std::filesystem::path& file) {
  static const std::set<std::string> values{"ka",    "kd", "ks", "ke", "tf", "ns",  "ni",    "d",     "tr",
                                            "illum", "pr", "pm", "ps", "pc", "pcr", "aniso", "anisor"};
  static const std::set<std::string> maps{"map_kd", "map_ke",   "map_d", "map_pr", "map_pm",
                                          "map_ps", "map_bump", "bump",  "norm"};
  if (!read_.insert(file).second) return;
  const std::string bytes = read_file(file);
  if (!bytes.empty()) require_content(bytes, file);
  refuse_other_formats(bytes, file);
  const Text text{without_padding(bytes), file};
  const bool from_blender = text.all().starts_with("# Blender");

  MemoryGuard memory;
  MtlEntry* entry = nullptr;
  for (std::string_view lines = text.all(); !lines.empty();) {
    std::string_view rest = take_statement(lines);
    const std::string keyword = lower_case(take_argument(rest));
    if (keyword == "newmtl") {
      const std::string name{as_name(rest)};
      entry = &(entries_[name] = {name, file, from_blender});
      by_lower_case_.try_emplace(lower_case(name), entry);
      memory.note(4 * sizeof(MtlEntry), {file});  // an entry, with room for its statements
    }
    if (entry == nullptr || trimmed(rest).empty()) continue;
    if (values.contains(keyword)) {
      if (const auto value = parse_value(rest, text, warn_)) entry->values[keyword] = *value;
    }
    if (keyword == "map_ns" || keyword == "map_refl" ? from_blender : maps.contains(keyword)) {
      const MtlMap& map = entry->maps[keyword] = parse_map(rest);
      if (name_on_tile(map.name, kFirstTile) != map.name) entry->has_tiles = true;
    }
  }
}

const MtlEntry* MtlLibrary::find(std::string_view name) const {
  if (const auto exact = entries_.find(name); exact != entries_.end()) return &exact->second;
  const auto similar = by_lower_case_.find(lower_case(name));
  return similar == by_lower_case_.end() ? nullptr : similar->second;
}

std::vector<Material> MtlLibrary::materials(const std::vector<MtlUse>& uses) const {
  require_memory(double(uses.size()) * sizeof(Material), "its materials", {files_.model()});
  std::map<std::filesystem::path, Bitmaps> bitmaps;
  for (const auto& [entry, tile] : uses) {
    for (const auto& [keyword, map] : entry->maps) bitmaps[entry->file][name_on_tile(map.name, tile)] = nullptr;
  }
  for (auto& [file, wanted] : bitmaps) read_textures(wanted, files_, file, warn_);

  std::map<const Bitmap*, bool> holds_normals;
  std::vector<Material> materials;
  materials.reserve(uses.size());
  for (const MtlUse& use : uses) {
    MtlEntry entry = *use.entry;
    if (entry.has_tiles) entry.name += fmt::format(".{}", use.tile);
    for (auto& [keyword, map] : entry.maps) {
      map.texture.bitmap = bitmaps[entry.file][name_on_tile(map.name, use.tile)];
      if (!map.texture.bitmap || !keyword.ends_with("bump")) continue;
      const auto [verdict, is_new] = holds_normals.try_emplace(map.texture.bitmap.get());
      if (is_new) verdict->second = is_normal_map(*map.texture.bitmap);
      map.holds_normals = verdict->second;
    }
    materials.push_back(to_material(entry, warn_));
  }
  return materials;
}

}  // namespace sfumato
