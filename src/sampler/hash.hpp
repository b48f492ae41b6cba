// Random numbers as pure functions. U is std::uint32_t, or a pack of them.
#pragma once

#include <array>

#include "simd/lanes.hpp"

namespace sfumato {

/// A bijection that stirs every bit into every other (constants by Wellons 2018).
template <class U>
U hash(U x) {
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

/// A new seed from a stirred `seed` and any `number`.
template <class U>
U hash(U seed, Same<U> number) {
  return hash(seed + (number + 1U) * 0x9e3779b9U);
}

/// The top 24 bits, as a number in [0, 1).
template <class U>
auto to_unit(U bits) {
  return to_float(bits >> 8) * 0x1p-24f;
}

/// Where `index` goes in a shuffle of [0, count). Over seeds, it goes everywhere equally often.
template <class U>
U shuffle(U index, U count, U seed) {
  U mask = count - 1U;
  for (const int shift : {1, 2, 4, 8, 16}) mask = mask | mask >> shift;

  // A bijection on the next power of two, repeated until it lands in range (Kensler 2013).
  const std::array<U, 4> keys{hash(seed), hash(seed + 1U), hash(seed + 2U), hash(seed + 3U)};
  const auto stir = [&](U x) {
    for (const U key : keys) {
      x = (x * (key | 1U) + (key >> 16)) & mask;
      x = x ^ x >> 1 ^ x >> 4;
    }
    return x;
  };
  index = stir(index);
  while (!all(index < count)) index = select(index < count, index, stir(index));

  index = index + min(to_uint(to_unit(hash(seed, 0U)) * to_float(count)), count - 1U);
  return select(index < count, index, index - count);
}

}  // namespace sfumato
