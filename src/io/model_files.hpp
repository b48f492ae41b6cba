#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/file.hpp"

namespace sfumato {

/// A model's file, and the only way to those that it names: textures, buffers and libraries of materials.
/// docs/limits.md says which it may read. Many threads may use one at once.
class ModelFiles {
 public:
  /// `allowed` are folders that the user has opened to the model, beyond those that are its own.
  explicit ModelFiles(std::filesystem::path model, const std::vector<std::filesystem::path>& allowed = {});

  [[nodiscard]] const std::filesystem::path& model() const { return model_; }

  /// The real path of the ordinary file that `referrer` means by `name`, which may be a URI, and have backslashes, the
  /// wrong case or another machine's folders. `referrer` is the model, or a file that was found for it.
  /// Throws Error if there is no such file that the model may read.
  [[nodiscard]] std::filesystem::path find(std::string_view name, const std::filesystem::path& referrer) const;

  /// The paths that `name` could mean, up to the one that find() takes, whether or not they exist or may be read.
  [[nodiscard]] std::vector<std::filesystem::path> places_of(std::string_view name,
                                                             const std::filesystem::path& referrer) const;

 private:
  using FilePath = std::filesystem::path;

  /// As find(), and adds each path that it considers to `guesses`.
  FilePath search(std::string_view name, const FilePath& referrer, std::vector<FilePath>& guesses) const;
  [[nodiscard]] bool may_read(const FilePath& file) const;
  [[nodiscard]] bool is_texture_folder(const FilePath& name) const;
  [[nodiscard]] std::vector<FilePath> other_places(const FilePath& written, const FilePath& folder) const;

  FilePath model_;
  FilePath folder_;  ///< The model's, with no links in it.
  bool folder_is_common_;
  bool parent_is_common_;
  std::vector<std::string> texture_folders_;  ///< In lower case.
  std::vector<FilePath> allowed_;
  Listings listings_;
};

}  // namespace sfumato
