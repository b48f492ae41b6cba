// UDIM: a texture that has a file for each unit square of UV space, with the number of that tile in its name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/parse.hpp"

namespace sfumato {

inline constexpr int kFirstTile = 1001;
inline constexpr int kLastTile = 2000;
inline constexpr std::size_t kTileDigits = 4;

/// Stands for the number in a name, in any case.
inline constexpr std::string_view kTileMark = "<udim>";

inline std::string with_tile_mark_as(std::string name, std::string_view replacement) {
  const std::size_t mark = lower_case(name).find(kTileMark);
  return mark == std::string::npos ? name : name.replace(mark, kTileMark.size(), replacement);
}

inline std::string name_on_tile(const std::string& name, int tile) {
  return with_tile_mark_as(name, std::to_string(tile));
}

/// The tile whose number stands in `name` from `at` on.
inline std::optional<int> tile_at(std::string_view name, std::size_t at) {
  const std::optional<int> tile = to_number<int>(name.substr(std::min(at, name.size()), kTileDigits));
  return tile >= kFirstTile && tile <= kLastTile ? tile : std::nullopt;
}

}  // namespace sfumato
