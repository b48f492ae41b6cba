// The orders in which the first dimensions run through Sobol's points. sobol_orders.py finds them.
#pragma once

#include <array>
#include <cstdint>

namespace sfumato {

inline constexpr int kOrderedBits = 10;

/// The diagonals, above the main one, of a triangular binary matrix.
using SobolOrder = std::array<std::uint32_t, kOrderedBits - 1>;

inline constexpr std::array<SobolOrder, 23> kSobolOrders{{
    {486, 31, 37, 27, 24, 4, 5, 0, 1},   {212, 94, 65, 41, 19, 8, 1, 1, 0},   {498, 129, 70, 47, 25, 1, 6, 0, 1},
    {30, 34, 9, 0, 5, 8, 1, 0, 1},       {491, 175, 122, 38, 3, 1, 0, 0, 1},  {236, 165, 125, 4, 23, 1, 6, 1, 0},
    {461, 251, 5, 50, 0, 7, 2, 0, 1},    {470, 70, 120, 6, 17, 14, 2, 3, 1},  {428, 71, 106, 44, 18, 6, 3, 2, 0},
    {132, 62, 28, 15, 11, 5, 3, 1, 0},   {48, 242, 120, 61, 20, 9, 5, 3, 1},  {393, 172, 38, 47, 0, 9, 2, 0, 0},
    {44, 248, 123, 27, 26, 13, 1, 2, 1}, {158, 220, 60, 56, 22, 12, 5, 1, 1}, {11, 36, 121, 56, 30, 2, 4, 3, 1},
    {112, 73, 90, 32, 21, 3, 6, 2, 1},   {337, 205, 55, 0, 25, 15, 4, 2, 1},  {318, 82, 82, 43, 9, 6, 1, 3, 1},
    {140, 112, 38, 26, 8, 0, 6, 2, 0},   {434, 205, 37, 23, 21, 10, 5, 3, 1}, {100, 94, 106, 29, 19, 5, 6, 0, 1},
    {64, 184, 78, 30, 9, 10, 3, 0, 1},   {480, 255, 63, 15, 29, 15, 6, 1, 1},
}};

}  // namespace sfumato
