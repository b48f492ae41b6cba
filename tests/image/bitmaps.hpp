#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "io/image/decode.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {

inline Bitmap decode(std::string_view bytes) { return decode_bitmap(bytes, "picture"); }

template <class T = std::uint8_t>
std::vector<int> values(const Bitmap& bitmap) {
  const auto* first = reinterpret_cast<const T*>(bitmap.texels.data());
  return {first, reinterpret_cast<const T*>(bitmap.texels.data() + bitmap.texels.size())};
}

/// Each number in `count` bytes.
inline std::string little_endian(int count, std::initializer_list<std::int64_t> numbers) {
  std::string bytes;
  for (const std::int64_t number : numbers) {
    for (int i = 0; i < count; ++i) bytes += static_cast<char>(number >> 8 * i);
  }
  return bytes;
}

/// The words of a refusal that comes from the file's length, and so before memory is taken.
inline constexpr std::string_view kTooShort = "it should have at least";

}  // namespace sfumato::test
