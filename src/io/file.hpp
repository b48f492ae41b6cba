#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace sfumato {

/// The bytes of an ordinary file, or the first `most` of them. Throws Error for anything else, or if it cannot be read.
std::string read_file(const std::filesystem::path& file, std::size_t most = std::string::npos);

/// The file's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// Finds files whose names were written on a system that ignores case. It lists each folder once. Thread-safe.
class Listings {
 public:
  /// `file` is absolute. Empty if there is no such entry, whatever its case.
  [[nodiscard]] std::filesystem::path as_on_disk(const std::filesystem::path& file) const;

  /// The file itself, unless it exists only in another case.
  [[nodiscard]] std::filesystem::path respelt(const std::filesystem::path& file) const;

 private:
  using ByLowerCase = std::map<std::string, std::filesystem::path>;

  [[nodiscard]] const ByLowerCase& entries_of(const std::filesystem::path& folder) const;

  mutable std::mutex mutex_;
  mutable std::map<std::filesystem::path, ByLowerCase> folders_;
};

}  // namespace sfumato
