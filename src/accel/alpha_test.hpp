#pragma once

#include <optional>

#include "sfumato/model.hpp"
#include "texture/texture.hpp"

namespace sfumato {

/// Whether rays may pass through the material untouched, here and there.
bool has_alpha(const Material& material);

/// Lets rays through a mesh where it is not opaque. A partly opaque point stops that fraction of rays, picked by their
/// seeds, so the result does not depend on the order of the tests (Wyman and McGuire 2017).
class AlphaTest {
 public:
  /// The seed of a ray that stops at whatever is at least half opaque.
  static constexpr std::uint32_t kHalfOpaqueSeed = ~0U;

  static bool is_needed(const Mesh& mesh, const Material& material);

  /// The mesh and the material's texture must outlive it.
  AlphaTest(const Mesh& mesh, const Material& material);

  /// `barycentrics` are the weights of the triangle's second and third corners.
  [[nodiscard]] bool stops(std::uint32_t ray_seed, std::uint32_t surface, std::uint32_t primitive,
                           const Vec2<float>& barycentrics) const;

 private:
  const Mesh* mesh_;
  float factor_;
  std::optional<float> cutoff_;
  std::optional<TextureView> texture_;
  int channel_ = 0;
};

}  // namespace sfumato
