// Tables of each lobe's directional albedo, by angle and roughness. They divide light among layers, and give rough
// microfacets back the energy that single scattering loses (Turquin 2019).
#pragma once

#include <vector>

#include "math/vector.hpp"

namespace sfumato {

inline constexpr int kAlbedoSteps = 24;  ///< Entries along sqrt(cosine), and along roughness.
inline constexpr std::uint32_t kAlbedoTableSize = kAlbedoSteps * kAlbedoSteps;

/// Holds two numbers at one angle, and the same two at the next, so that two fetches serve a bilinear lookup.
using AlbedoEntry = Vec4<float>;

/// Tabulates GGX reflection with Schlick's Fresnel term: the albedo is f0 * x + f90 * y.
std::vector<AlbedoEntry> tabulate_reflection_albedo();
/// Tabulates GGX glass, reflection and refraction together: x is the albedo from outside, and y from inside.
std::vector<AlbedoEntry> tabulate_glass_albedo(float ior);
/// Tabulates the albedo of white sheen, in x.
std::vector<AlbedoEntry> tabulate_sheen_albedo();

struct AlbedoTables {
  const AlbedoEntry* reflection = nullptr;
  const AlbedoEntry* glass = nullptr;  ///< One table after another, for each index of refraction in use.
  const AlbedoEntry* sheen = nullptr;
};

template <Lanes F>
Vec2<F> look_up_albedo(const AlbedoEntry* table, F cosine, F roughness, Uint<F> first = 0U) {
  constexpr float kLast = (kAlbedoSteps - 1) * 0.99999f;
  const F column = sqrt(saturate(cosine)) * kLast;
  const F row = saturate(roughness) * kLast;
  const Uint<F> entry = first + to_uint(floor(row) * static_cast<float>(kAlbedoSteps) + floor(column));
  const auto along_row = [&](const Vec4<F>& pair) {
    return mix(Vec2<F>{pair.x, pair.y}, {pair.z, pair.w}, column - floor(column));
  };
  return mix(along_row(gather(table, entry)), along_row(gather(table + kAlbedoSteps, entry)), row - floor(row));
}

}  // namespace sfumato
