#include "io/mesh/sidecars.hpp"

#include <climits>
#include <cstdint>
#include <system_error>

#include "io/file.hpp"
#include "io/gltf/container.hpp"
#include "io/gltf/uri.hpp"
#include "io/mesh/mtl.hpp"
#include "io/mesh/obj_materials.hpp"
#include "io/mesh/udim.hpp"
#include "io/mesh/xml.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;
using FileNames = std::set<std::string>;

/// Runs `search`, and keeps what it found before any fault. The model's reader reports the fault.
void despite_faults(const auto& search) {
  try {
    search();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

/// Calls `take` with all that follows each occurrence of `word`, and goes on after what it takes off that.
void after_each(std::string_view text, std::string_view word, const auto& take) {
  for (std::size_t at = 0; (at = text.find(word)) != std::string_view::npos; take(text)) {
    check_stop_in_loop();
    text.remove_prefix(at + word.size());
  }
}

void search_gltf(const fs::path& file, FileNames& names) {
  constexpr std::size_t kJsonStart = 20;  // in a GLB, whose JSON has its length 8 bytes earlier
  const std::string start = read_file(file, kJsonStart);
  const bool is_glb = start.size() == kJsonStart && start.starts_with("glTF");
  const std::string bytes =
      is_glb ? read_file(file, kJsonStart + load<std::uint32_t>(&start[kJsonStart - 8])).substr(kJsonStart)
             : read_file(file);
  const gltf::JsonFile json{gltf::split_chunks(bytes, file).json, file};
  for (const char* list : {"buffers", "images"}) {
    for (const gltf::Json& item : json.root()[list].items()) {
      despite_faults([&] {
        if (gltf::names_file(item["uri"])) names.emplace(item["uri"].text());
      });
    }
  }
}

void search_obj(const ModelFiles& files, Sidecars& sidecars) {
  const std::string bytes = read_file(files.model());
  const Text text{without_padding(bytes), files.model()};
  FileNames& libraries = sidecars[files.model()];
  after_each(text.all(), "mtllib", [&](std::string_view& rest) {
    for (const std::string_view name : library_names(as_name(take_statement(rest)))) libraries.emplace(name);
  });

  const auto search_library = [&](const std::string& name) {
    check_stop();
    bool is_found = false;
    despite_faults([&] {
      const fs::path library = files.find(name, files.model());
      is_found = true;
      if (!sidecars.contains(library)) sidecars[library] = map_names_in(library);
    });
    return is_found;
  };
  const bool lacks_library = libraries.empty()
                                 ? text.all().find("usemtl") != std::string_view::npos
                                 : std::ranges::count_if(libraries, search_library) < std::ssize(libraries);
  if (lacks_library) search_library(*libraries.insert(namesake_library(files.model())).first);
}

void search_ply(const fs::path& file, FileNames& names) {
  constexpr std::size_t kLongestHeader = 1 << 20;
  const std::string start = read_file(file, kLongestHeader);
  for (std::string_view header = std::string_view{start}.substr(0, start.find("\nend_header")); !header.empty();) {
    std::string_view line = take_line(header);
    if (take_word(line) == "comment" && lower_case(take_word(line)) == "texturefile") {
      names.emplace(as_name(line));
    }
  }
}

/// The keys are `FileName`, `Filename` and `RelativeFilename`. The value is in quotes in the text format, and follows
/// an S and its length in the binary one.
void search_fbx(const fs::path& file, FileNames& names) {
  constexpr std::size_t kStringStart = 5;
  const std::string bytes = read_file(file);
  for (const char* key : {"FileName", "Filename"}) {
    after_each(bytes, key, [&](std::string_view& rest) {
      if (rest.starts_with(':')) {
        names.emplace(as_name(take_line(rest).substr(1)));
      } else if (rest.starts_with('S') && rest.size() > kStringStart) {
        const auto length = load<std::uint32_t>(&rest[1], std::endian::little);
        if (length > PATH_MAX) return;
        rest.remove_prefix(names.emplace(rest.substr(kStringStart, length)).first->size());
      }
    });
  }
}

/// An image has its file as the text of `init_from`, or in COLLADA 1.5, of a `ref` inside that.
void search_collada(const fs::path& file, FileNames& names) {
  bool is_in_image = false;
  std::string text;
  const auto open = [&](const XmlTag& tag) {
    is_in_image = is_in_image || tag.name == "image";
    text.clear();
  };
  const auto close = [&](std::string_view tag) {
    if (is_in_image && (tag == "init_from" || tag == "ref")) names.emplace(trimmed(text));
    is_in_image = is_in_image && tag != "image";
    text.clear();
  };
  read_xml(read_file(file), file, {open, close, [&](std::string_view piece) { text += is_in_image ? piece : ""; }});
}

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
  const fs::path& model = files.model();
  const std::string extension = extension_of(model);
  Sidecars sidecars;
  despite_faults([&] {
    if (extension == ".gltf" || extension == ".glb") search_gltf(model, sidecars[model]);
    if (extension == ".obj") search_obj(files, sidecars);
    if (extension == ".ply") search_ply(model, sidecars[model]);
    if (extension == ".fbx") search_fbx(model, sidecars[model]);
    if (extension == ".dae") search_collada(model, sidecars[model]);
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
