#include "accel/alpha_test.hpp"

#include <algorithm>

#include "compile/materials.hpp"
#include "sampler/hash.hpp"

namespace sfumato {

bool AlphaTest::is_needed(const Mesh& mesh, const Material& material) {
  if (mesh.topology != Topology::kTriangles) return false;
  return has_alpha(material) || std::ranges::any_of(mesh.colors, [](const Float4& color) { return color[3] < 1; });
}

Opacity::Opacity(const Material& material) : factor(material.opacity.factor), cutoff(material.opacity_cutoff) {
  if (const std::optional<Texture>& source = material.opacity.texture) {
    texture.emplace(*source);
    channel = source->channel;
    bitmap = source->bitmap;
  }
}

AlphaTest::AlphaTest(const Mesh& mesh, const Material& material) : mesh_(&mesh), opacity_(material) {}

void AlphaTest::attach_to(RTCGeometry geometry) {
  rtcSetGeometryUserData(geometry, this);
  rtcSetGeometryIntersectFilterFunction(geometry, filter);
  rtcSetGeometryOccludedFilterFunction(geometry, filter);
}

float AlphaTest::opacity(std::uint32_t primitive, float u, float v) const {
  const std::uint32_t* corner = &mesh_->indices[3 * std::size_t{primitive}];
  const auto interpolate = [&](const auto& attribute, int part) {
    return attribute[corner[0]][part] * (1 - u - v) + attribute[corner[1]][part] * u + attribute[corner[2]][part] * v;
  };

  float value = opacity_.factor;
  if (!mesh_->colors.empty()) value *= interpolate(mesh_->colors, 3);
  if (opacity_.texture) {
    const std::vector<Float2>& uvs = mesh_->uvs[opacity_.texture->uv_set];
    const Vec2<float> uv = uvs.empty() ? Vec2<float>{} : Vec2<float>{interpolate(uvs, 0), interpolate(uvs, 1)};
    value *= sample_texture(*opacity_.texture, uv)[opacity_.channel];
  }
  return opacity_.cutoff ? select(value >= *opacity_.cutoff, 1.f, 0) : value;
}

void AlphaTest::filter(const RTCFilterFunctionNArguments* arguments) {
  const auto& alpha_test = *static_cast<const AlphaTest*>(arguments->geometryUserPtr);
  RTCHitN* hit = arguments->hit;
  const unsigned n = arguments->N;
  for (unsigned i = 0; i < n; ++i) {
    if (arguments->valid[i] == 0) continue;
    const std::uint32_t primitive = RTCHitN_primID(hit, n, i);
    std::uint32_t seed = RTCRayN_id(arguments->ray, n, i);
    for (const std::uint32_t part : {primitive, RTCHitN_geomID(hit, n, i), RTCHitN_instID(hit, n, i, 0)}) {
      seed = hash(seed, part);
    }
    const float threshold = RTCRayN_id(arguments->ray, n, i) == kHalfwayRay ? kOneBelow / 2 : to_unit(seed);
    if (threshold >= alpha_test.opacity(primitive, RTCHitN_u(hit, n, i), RTCHitN_v(hit, n, i))) arguments->valid[i] = 0;
  }
}

}  // namespace sfumato
