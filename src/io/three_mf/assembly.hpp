#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace sfumato {

/// A node of a format in which one node may be a member of many others.
struct Assembly {
  std::string_view name{};
  double bytes = 0;  ///< That each copy of it takes, without its members.
  std::vector<std::size_t> members{};
};

/// The bytes that `root` takes once each member is a copy of its own, found without making them. Throws if an assembly
/// contains itself, or if they are nested past the limit.
double unfolded_bytes(std::span<const Assembly> assemblies, std::size_t root, const std::filesystem::path& file);

}  // namespace sfumato
