// The files that a scene file names, found without loading the scene.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>

#include "io/model/sidecars.hpp"
#include "io/scene_file/scene_tree.hpp"

namespace sfumato::scene_file {

struct FileName {
  std::filesystem::path path{};
  bool is_model = false;

  auto operator<=>(const FileName&) const = default;
};

/// The models and images in a tree, which need not be a valid scene.
std::set<FileName> file_names_in(const Value& tree);

/// Tells one version of a file from the next, and from none.
struct Stamp {
  explicit Stamp(const std::filesystem::path& file);
  bool operator==(const Stamp&) const = default;

  std::filesystem::file_time_type written;
  std::uintmax_t size;
};

using Stamps = std::map<std::filesystem::path, Stamp>;

/// An image, or a model with the files that it names in turn.
class NamedFile {
 public:
  /// Searches a model for names. It may also read the `allowed` folders.
  NamedFile(const FileName& name, Folders allowed);

  [[nodiscard]] const Folders& allowed() const { return allowed_; }

  /// Visits each path at which one of the files is now, or would be found.
  void for_each_place(const PlaceVisitor& visit) const;

  /// The stamps of those of the files that exist now.
  [[nodiscard]] Stamps stamps() const;

 private:
  std::filesystem::path name_;
  std::filesystem::path file_;  ///< The name, in the case that it had on the disk.
  Folders allowed_;
  Sidecars sidecars_;
};

}  // namespace sfumato::scene_file
