// A Material's values at one point, as records that textures can multiply word by word.
#pragma once

#include "math/vector.hpp"

namespace sfumato {

namespace material_flag {
inline constexpr std::uint32_t kThin = 1 << 0;
inline constexpr std::uint32_t kUnlit = 1 << 1;
inline constexpr std::uint32_t kEmitsFromBack = 1 << 2;
inline constexpr std::uint32_t kHasLayers = 1 << 3;
inline constexpr std::uint32_t kAbsorbs = 1 << 4;
}  // namespace material_flag

/// The parameters that every material has.
template <class F>
struct BaseParameters {
  Rgb<F> color;
  F roughness;
  Rgb<F> specular_color;
  F specular;
  F metallic, transmission, ior;
  Uint<F> glass_table;  ///< The first entry of its table in AlbedoTables::glass.
  Rgb<F> emission;
  Uint<F> flags;
};

/// A texel of a normal map, and the scale of its slope. A scale of 0 leaves the normal as it is.
template <class F>
struct NormalMapSample {
  Vec3<F> texel;
  F scale;
};

/// The parameters of the layers and maps that only some materials have.
template <class F>
struct LayerParameters {
  NormalMapSample<F> bump, coat_bump;
  Rgb<F> sheen;
  F sheen_roughness;
  Vec3<F> anisotropy;     ///< As a texel of glTF's map: direction, then strength.
  F anisotropy_rotation;  ///< Radians.
  F coat, coat_roughness;
  F film, film_thickness, film_ior;
};

}  // namespace sfumato
