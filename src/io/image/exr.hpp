#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "sfumato/image.hpp"

namespace sfumato {

struct ExrChannel {
  std::string name;
  const float* first;
  int stride;  ///< Floats from one pixel to the next.
};

/// The size of OpenEXR's own thread pool: none, since it would not survive a fork.
inline constexpr int kNoExrThreads = 0;

/// The standard attribute for a picture's comment.
inline constexpr const char* kExrNote = "comments";

/// Each of `attributes` that is not empty goes in the header, as a string.
std::string encode_exr(const Size& size, std::span<const ExrChannel> channels,
                       const std::map<std::string, std::string>& attributes);

/// A string in the header; empty if there is none of this name.
std::string exr_attribute(std::string_view bytes, const char* name, const std::filesystem::path& file);

/// Reads just the named channels, in that order, as floats. Throws Error if one is missing.
Bitmap decode_exr_floats(std::string_view bytes, const std::vector<std::string>& names,
                         const std::filesystem::path& file);

}  // namespace sfumato
