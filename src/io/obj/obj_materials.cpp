#include "io/obj/obj_materials.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "io/file.hpp"
#include "io/model/formats.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// UDIM numbers the unit squares of UV space from 1001, ten to a row.
int tile_of(std::size_t triangle, const PolygonMesh& polygons) {
  double u = 0;
  double v = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const FaceCorner corner = polygons.corner(3 * triangle + i);
    if (corner.uv == kAbsent) continue;
    u += polygons.uvs[corner.uv][0] / 3;
    v += polygons.uvs[corner.uv][1] / 3;
  }
  const bool is_on_a_tile = u >= 0 && u < 10 && v >= 0 && v < 100;
  return kFirstTile + (is_on_a_tile ? int(u) + 10 * int(v) : 0);
}

}  // namespace

std::vector<std::string_view> library_names(std::string_view names) {
  std::vector<std::string_view> libraries;
  const std::string lower = lower_case(names);
  for (std::size_t start = 0; start < names.size();) {
    check_stop();
    const std::size_t extension = lower.find(".mtl ", start);
    const std::size_t end = extension == std::string::npos ? names.size() : extension + 4;
    libraries.push_back(trimmed(names.substr(start, end - start)));
    start = end;
  }
  return libraries;
}

void ObjMaterials::read_libraries(std::string_view names) {
  for (const std::string_view name : library_names(names)) read_library(name);
}

void ObjMaterials::read_library(std::string_view name) {
  if (!library_names_.insert(name).second) return;
  std::filesystem::path file;
  try {
    file = files_.find(name, files_.model());
  } catch (const Error& error) {
    if (read_namesake_library()) return;
    const Diagnostic& fault = error.diagnostic();
    warn_({text_.locate(name), fault.problem + "; its materials are left out", fault.remedy});
    lacks_library_ = true;
    return;
  }
  library_.read(file);
}

bool ObjMaterials::read_namesake_library() {
  std::filesystem::path file;
  despite_faults([&] { file = files_.find(namesake_library(files_.model()), files_.model()); });
  if (!file.empty()) library_.read(file);
  return !file.empty();
}

std::uint32_t ObjMaterials::number_of(std::string_view name) {
  return numbers_.try_emplace(name, numbers_.size()).first->second;
}

/// The MTL entry for each material number; null where there is none.
std::vector<const MtlEntry*> ObjMaterials::find_entries() const {
  std::vector<const MtlEntry*> entries(numbers_.size());
  for (const auto& [name, number] : numbers_) {
    entries[number] = library_.find(name);
    const bool means_none = name.empty() || name == "(null)" || name == "None";  // Blender's words
    if (entries[number] != nullptr || means_none || lacks_library_) continue;
    warn_({text_.locate(name), fmt::format("no material is named '{}', so a neutral one is used", name),
           "define it in a file that 'mtllib' names"});
  }
  return entries;
}

std::vector<Material> ObjMaterials::bind(PolygonMesh& polygons) {
  if (numbers_.empty()) return {};
  if (library_names_.empty()) read_namesake_library();
  const std::vector<const MtlEntry*> entries = find_entries();

  std::vector<MtlUse> uses;
  std::vector<std::uint32_t> bound(entries.size(), kAbsent);
  for (const auto& [name, number] : numbers_) {
    if (entries[number] == nullptr || entries[number]->has_tiles) continue;
    bound[number] = uses.size();
    uses.push_back({entries[number]});
  }
  std::map<std::pair<std::uint32_t, int>, std::uint32_t> bound_by_tile;
  for (std::size_t triangle = 0; triangle < polygons.triangle_count(); ++triangle) {
    std::uint32_t& material = polygons.styles[triangle].material;
    if (material == kAbsent) continue;
    if (entries[material] == nullptr || !entries[material]->has_tiles) {
      material = bound[material];
      continue;
    }
    const int tile = tile_of(triangle, polygons);
    const auto [entry, is_new] = bound_by_tile.try_emplace({material, tile}, uses.size());
    if (is_new) uses.push_back({entries[material], tile});
    material = entry->second;
  }
  return library_.materials(uses);
}

void find_obj_sidecars(const ModelFiles& files, Sidecars& sidecars) {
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
      const std::filesystem::path library = files.find(name, files.model());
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

}  // namespace sfumato
