#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "sfumato/image.hpp"
#include "sfumato/types.hpp"

namespace sfumato {

enum class Wrap : std::uint8_t { kRepeat, kClamp, kMirror };

/// A picture laid over a surface. As in glTF, (0, 0) is its top left corner. Its value is `bias + gain * texel`.
struct Texture {
  std::shared_ptr<const Bitmap> bitmap{};
  bool srgb = false;  ///< Integer RGB is decoded from sRGB before it is filtered. Alpha and floats never are.
  int channel = 0;    ///< The channel of RGBA that a single number is read from. Grey fills R, G and B.
  float gain = 1;
  float bias = 0;
  int uv_set = 0;                                                        ///< 0 or 1.
  std::array<Float3, 2> uv_transform{Float3{1, 0, 0}, Float3{0, 1, 0}};  ///< Rows that multiply (u, v, 1).
  std::array<Wrap, 2> wrap{Wrap::kRepeat, Wrap::kRepeat};
  bool nearest = false;  ///< Otherwise bilinear.
};

/// A value that may vary over a surface: `factor`, times the texture if there is one.
template <class T>
struct Textured {
  T factor{};
  std::optional<Texture> texture{};
};

/// glTF's metallic-roughness model and its extensions, losing no energy at any roughness.
struct Material {
  std::string name{};

  Textured<Color> color{{0.8f, 0.8f, 0.8f}};  ///< Also multiplied by a mesh's vertex colours.
  Textured<float> roughness{0.5f};            ///< GGX alpha is its square.
  Textured<float> metallic{0};
  Textured<float> specular{1};  ///< 0 leaves a Lambertian surface.
  Textured<Color> specular_color{{1, 1, 1}};
  float ior = 1.5f;

  Textured<float> transmission{0};
  bool thin = false;                 ///< A sheet that does not bend light, in place of solid glass.
  Color attenuation_color{1, 1, 1};  ///< What is left of white light after `attenuation_distance` inside a solid.
  float attenuation_distance = std::numeric_limits<float>::infinity();  ///< Metres.

  Textured<Color> emission{{0, 0, 0}};  ///< Radiance.
  bool emits_from_back = true;
  bool unlit = false;  ///< Shows `color` to whatever sees it, and reflects nothing.

  Textured<float> opacity{1};
  std::optional<float> opacity_cutoff{};  ///< Makes opacity 1 from this value up and 0 below.

  /// Tangent-space normals, stored as (n + 1) / 2, with green up the picture. The factor scales x and y.
  Textured<float> normal{1};

  Textured<float> clearcoat{0};
  Textured<float> clearcoat_roughness{0};
  Textured<float> clearcoat_normal{1};  ///< As `normal`.

  Textured<Color> sheen{{0, 0, 0}};
  Textured<float> sheen_roughness{0};

  /// A texture holds the direction in tangent space in red and green, as `normal` does, and the strength in blue.
  Textured<float> anisotropy{0};
  float anisotropy_rotation = 0;  ///< Degrees from the tangent toward the bitangent.

  Textured<float> iridescence{0};
  Textured<float> iridescence_thickness{400};  ///< Nanometres.
  float iridescence_ior = 1.3f;
};

}  // namespace sfumato
