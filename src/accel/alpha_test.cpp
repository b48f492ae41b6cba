#include "accel/alpha_test.hpp"

#include <algorithm>

#include "sampler/hash.hpp"

namespace sfumato {

bool has_alpha(const Material& material) {
  return material.opacity.texture || material.opacity.factor < material.opacity_cutoff.value_or(1);
}

bool AlphaTest::is_needed(const Mesh& mesh, const Material& material) {
  if (mesh.topology != Topology::kTriangles) return false;
  return has_alpha(material) || std::ranges::any_of(mesh.colors, [](const Float4& color) { return color[3] < 1; });
}

AlphaTest::AlphaTest(const Mesh& mesh, const Material& material)
    : mesh_(&mesh), factor_(material.opacity.factor), cutoff_(material.opacity_cutoff) {
  if (const std::optional<Texture>& texture = material.opacity.texture) {
    texture_.emplace(*texture);
    channel_ = texture->channel;
  }
}

bool AlphaTest::stops(std::uint32_t ray_seed, std::uint32_t surface, std::uint32_t primitive,
                      const Vec2<float>& barycentrics) const {
  const std::uint32_t* corner = &mesh_->indices[3 * std::size_t{primitive}];
  const auto interpolate = [&](const auto& attribute, int part) {
    const float first = attribute[corner[0]][part];
    return first + (attribute[corner[1]][part] - first) * barycentrics.x +
           (attribute[corner[2]][part] - first) * barycentrics.y;
  };
  float opacity = factor_;
  if (!mesh_->colors.empty()) opacity *= interpolate(mesh_->colors, 3);
  if (texture_) {
    const std::vector<Float2>& uvs = mesh_->uvs[texture_->uv_set];
    const Vec2<float> uv = uvs.empty() ? Vec2<float>{} : Vec2<float>{interpolate(uvs, 0), interpolate(uvs, 1)};
    opacity *= sample_texture(*texture_, uv)[channel_];
  }
  if (cutoff_) return opacity >= *cutoff_;
  return ray_seed == kHalfOpaqueSeed ? opacity >= 0.5f : to_unit(hash(hash(ray_seed, primitive), surface)) < opacity;
}

}  // namespace sfumato
