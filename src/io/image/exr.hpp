#pragma once

#include <span>
#include <string>

#include "sfumato/types.hpp"

namespace sfumato {

struct ExrChannel {
  std::string name;
  const float* first;
  int stride;  ///< Floats from one pixel to the next.
};

/// Any `metadata` goes in the header, as the string attribute "sfumato".
std::string encode_exr(const Size& size, std::span<const ExrChannel> channels, const std::string& metadata);

}  // namespace sfumato
