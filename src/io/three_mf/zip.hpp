#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct zip;

namespace sfumato {

/// A ZIP archive in memory, read by libzip.
class Zip {
 public:
  /// Throws if its members together unpack to more than a model may. `bytes` must outlast it.
  Zip(std::string_view bytes, std::filesystem::path file);

  /// The same for all the ways to write one member's name: in any case, percent-encoded, or with a slash in front.
  static std::string key_of(std::string_view name);

  /// Throws if there is no such member.
  [[nodiscard]] std::string unpack(std::string_view name) const;

 private:
  struct Member {
    std::uint64_t index = 0;
    std::uint64_t size = 0;
  };

  std::filesystem::path file_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::map<std::string, Member> members_;
};

}  // namespace sfumato
