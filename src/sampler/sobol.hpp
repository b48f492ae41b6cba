// Sobol's sequence, shuffled and Owen-scrambled by hashing (Burley 2020). Every prefix of it is well spread, and each
// seed gives an independent copy. Numbers stay bit-reversed for as long as they can, since the scramble needs that.
#pragma once

#include "math/vector.hpp"
#include "sampler/hash.hpp"
#include "sampler/sobol_orders.hpp"

namespace sfumato {

/// Flips each bit by a hash of the bits below it (Laine and Karras 2011; constants by Vegdahl 2021).
template <class U>
U scramble_reversed(U x, U seed) {
  x = x ^ x * 0x3d20adeaU;
  x = (x + seed) * (seed >> 16 | 1U);
  x = x ^ x * 0x05526c56U;
  return x ^ x * 0x53a22864U;
}

template <class U>
U shuffle_sobol_index(U index, U seed) {
  return reverse_bits(scramble_reversed(reverse_bits(index), seed));
}

/// Permutes the index so that, unlike after a shuffle, the points stay stratified against those of the other orders.
/// Past the bits that the order covers, the seed shifts each block.
template <class U>
U order_sobol_index(U index, const SobolOrder& order, U seed) {
  U result = index ^ (index >> kOrderedBits) * (seed | 1U) >> (32 - kOrderedBits);
#pragma GCC unroll 16
  for (int i = 1; i < kOrderedBits; ++i) result = result ^ (index >> i & order[i - 1]);
  return result;
}

/// Sobol's second coordinate, reversed. Its matrix is Pascal's triangle mod 2, which factors into five shifts.
template <class U>
U second_sobol_reversed(U x) {
  x = x ^ (x >> 1 & 0x55555555U);
  x = x ^ (x >> 2 & 0x33333333U);
  x = x ^ (x >> 4 & 0x0f0f0f0fU);
  x = x ^ (x >> 8 & 0x00ff00ffU);
  return x ^ x >> 16;
}

template <class U>
auto to_scrambled_unit(U reversed, U seed) {
  return to_unit(reverse_bits(scramble_reversed(reversed, seed)));
}

template <Lanes F>
F sobol_1d(Uint<F> index, Uint<F> seed) {
  return to_scrambled_unit(index, hash(seed, 1U));
}

template <Lanes F>
Vec2<F> sobol_2d(Uint<F> index, Uint<F> seed) {
  return {to_scrambled_unit(index, hash(seed, 1U)), to_scrambled_unit(second_sobol_reversed(index), hash(seed, 2U))};
}

}  // namespace sfumato
