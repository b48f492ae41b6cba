#include "compile/cutout.hpp"

#include <algorithm>

#include "compile/materials.hpp"
#include "sampling/hash.hpp"

namespace sfumato {

bool Cutout::is_needed(const Mesh& mesh, const Material& material) {
  if (mesh.topology != Topology::kTriangles) return false;
  return has_holes(material) || std::ranges::any_of(mesh.colors, [](const Float4& color) { return color[3] < 1; });
}

Cutout::Cutout(const Mesh& mesh, const Material& material) : mesh_(&mesh), material_(&material) {
  if (material.opacity.texture) texture_.emplace(*material.opacity.texture);
}

void Cutout::attach_to(RTCGeometry geometry) {
  rtcSetGeometryUserData(geometry, this);
  rtcSetGeometryIntersectFilterFunction(geometry, filter);
  rtcSetGeometryOccludedFilterFunction(geometry, filter);
}

float Cutout::opacity(std::uint32_t primitive, float u, float v) const {
  const std::uint32_t* corner = &mesh_->indices[3 * std::size_t{primitive}];
  const auto interpolate = [&](const auto& attribute, int part) {
    return attribute[corner[0]][part] * (1 - u - v) + attribute[corner[1]][part] * u + attribute[corner[2]][part] * v;
  };

  float value = material_->opacity.factor;
  if (!mesh_->colors.empty()) value *= interpolate(mesh_->colors, 3);
  if (texture_) {
    const std::vector<Float2>& uvs = mesh_->uvs[texture_->uv_set];
    const Vec2<float> uv = uvs.empty() ? Vec2<float>{} : Vec2<float>{interpolate(uvs, 0), interpolate(uvs, 1)};
    value *= sample_texture(*texture_, uv)[material_->opacity.texture->channel];
  }
  return material_->opacity_cutoff ? select(value >= *material_->opacity_cutoff, 1.f, 0) : value;
}

void Cutout::filter(const RTCFilterFunctionNArguments* arguments) {
  const auto& cutout = *static_cast<const Cutout*>(arguments->geometryUserPtr);
  RTCHitN* hit = arguments->hit;
  const unsigned n = arguments->N;
  for (unsigned i = 0; i < n; ++i) {
    if (arguments->valid[i] == 0) continue;
    const std::uint32_t primitive = RTCHitN_primID(hit, n, i);
    std::uint32_t seed = RTCRayN_id(arguments->ray, n, i);
    for (const std::uint32_t part : {primitive, RTCHitN_geomID(hit, n, i), RTCHitN_instID(hit, n, i, 0)}) {
      seed = hash(seed, part);
    }
    if (to_unit(seed) >= cutout.opacity(primitive, RTCHitN_u(hit, n, i), RTCHitN_v(hit, n, i))) arguments->valid[i] = 0;
  }
}

}  // namespace sfumato
