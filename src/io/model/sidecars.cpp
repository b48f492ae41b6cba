#include "io/model/sidecars.hpp"

#include <system_error>

#include "io/model/formats.hpp"
#include "io/model/udim.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

/// The tiles whose numbers stand in the folder's entries where `place` has its mark.
std::set<int> tiles_at(const std::string& place) {
  std::set<int> tiles;
  const std::size_t mark = place.find(kTileMark);
  if (mark == std::string::npos) return tiles;
  const std::size_t entry_start = place.rfind('/', mark) + 1;
  std::error_code fault;
  for (fs::directory_iterator entry{Listings{}.as_on_disk(place.substr(0, entry_start)), fault};
       !fault && entry != fs::directory_iterator{}; entry.increment(fault)) {
    if (const auto tile = tile_at(entry->path().filename().native(), mark - entry_start)) tiles.insert(*tile);
  }
  return tiles;
}

}  // namespace

Sidecars sidecars_of(const ModelFiles& files) {
  Sidecars sidecars;
  despite_faults([&] {
    if (const auto find = file_format_of(files.model()).find_sidecars) find(files, sidecars);
  });
  for (auto& [referrer, names] : sidecars) names.erase("");
  return sidecars;
}

void for_each_place(const Sidecars& sidecars, const ModelFiles& files, const PlaceVisitor& visit) {
  for (const auto& [referrer, names] : sidecars) {
    for (const std::string& name : names) {
      check_stop();
      std::set<int> tiles;
      for (const fs::path& place : files.places_of(with_tile_mark_as(name, kTileMark), referrer)) {
        visit(place);
        tiles.merge(tiles_at(place));
      }
      for (const int tile : tiles) std::ranges::for_each(files.places_of(name_on_tile(name, tile), referrer), visit);
    }
  }
}

}  // namespace sfumato
