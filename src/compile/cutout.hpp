#pragma once

#include <optional>

#include "compile/embree.hpp"
#include "optics/texture.hpp"
#include "sfumato/model.hpp"

namespace sfumato {

/// Lets rays through a mesh where it is not opaque. A partly opaque spot stops that share of rays, picked by their ids.
class Cutout {
 public:
  static bool is_needed(const Mesh& mesh, const Material& material);

  /// Both must outlive it.
  Cutout(const Mesh& mesh, const Material& material);

  /// It must outlive `geometry`, and stay where it is.
  void attach_to(RTCGeometry geometry);

 private:
  static void filter(const RTCFilterFunctionNArguments* arguments);
  [[nodiscard]] float opacity(std::uint32_t primitive, float u, float v) const;

  const Mesh* mesh_;
  const Material* material_;
  std::optional<TextureView> texture_;
};

}  // namespace sfumato
