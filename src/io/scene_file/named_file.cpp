#include "io/scene_file/named_file.hpp"

#include <system_error>
#include <utility>

#include "io/scene_file/convert.hpp"

namespace sfumato::scene_file {
namespace {

/// `section` is the key of the tree's table that holds `value`, and `depth` how far below that table it lies.
void gather_names(const Value& value, std::string_view section, int depth, std::set<FileName>& names) {
  for (const Value& item : value.items) gather_names(item, section, depth + 1, names);
  if (value.kind != Value::Kind::kWord) return;
  const bool is_texture = section == "material" && depth == 2 && names_a_file(value);
  if (!is_texture && value.key != "file" && value.key != "mask") return;
  despite_faults([&] {
    FileName name{.is_model = section == "object"};
    read(&value, name.path);
    names.insert(name);
  });
}

}  // namespace

std::set<FileName> file_names_in(const Value& tree) {
  std::set<FileName> names;
  for (const Value& section : tree.items) gather_names(section, section.key, 0, names);
  return names;
}

Stamp::Stamp(const std::filesystem::path& file) {
  std::error_code missing;
  written = std::filesystem::last_write_time(file, missing);
  size = std::filesystem::file_size(file, missing);
}

NamedFile::NamedFile(const FileName& name, Folders allowed)
    : name_(name.path), file_(Listings{}.respelt(name_)), allowed_(std::move(allowed)) {
  if (name.is_model) sidecars_ = sidecars_of(ModelFiles{file_, allowed_});
}

void NamedFile::for_each_place(const PlaceVisitor& visit) const {
  visit(Listings{}.respelt(name_));
  if (!sidecars_.empty()) sfumato::for_each_place(sidecars_, ModelFiles{file_, allowed_}, visit);
}

Stamps NamedFile::stamps() const {
  Stamps stamps;
  for_each_place([&](const std::filesystem::path& place) {
    if (std::error_code missing; std::filesystem::is_regular_file(place, missing)) stamps.emplace(place, Stamp{place});
  });
  return stamps;
}

}  // namespace sfumato::scene_file
