#pragma once

#include <optional>

#include "accel/embree.hpp"
#include "sfumato/model.hpp"
#include "texture/texture.hpp"

namespace sfumato {

/// The part of a material that makes holes.
struct Opacity {
  explicit Opacity(const Material& material);
  bool operator==(const Opacity&) const = default;

  float factor;
  std::optional<float> cutoff;
  std::optional<TextureView> texture;
  int channel = 0;
  std::shared_ptr<const Bitmap> bitmap;  ///< Keeps the texture's texels.
};

/// Lets rays through a mesh where it is not opaque. A partly opaque spot stops that share of rays, picked by their ids.
class AlphaTest {
 public:
  /// The id of a ray that stops at whatever is at least half opaque.
  static constexpr std::uint32_t kHalfwayRay = ~0U;

  static bool is_needed(const Mesh& mesh, const Material& material);

  /// The mesh must outlive it.
  AlphaTest(const Mesh& mesh, const Material& material);

  /// It must outlive `geometry`, and stay where it is.
  void attach_to(RTCGeometry geometry);

 private:
  static void filter(const RTCFilterFunctionNArguments* arguments);
  [[nodiscard]] float opacity(std::uint32_t primitive, float u, float v) const;

  const Mesh* mesh_;
  Opacity opacity_;
};

}  // namespace sfumato
