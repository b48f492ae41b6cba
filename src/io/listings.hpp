#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace sfumato {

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
