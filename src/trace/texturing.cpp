#include "trace/surface.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// Multiplies each lane's values by its textures.
void apply_textures(const CompiledScene& scene, const PerLane<std::uint32_t>& numbers, const SurfacePoint& point,
                    PackMask has_textures, PerLane<MaterialValues>& values) {
  const auto uvs = std::bit_cast<std::array<std::array<PerLane<float>, 2>, 2>>(point.uvs);
  std::array<Footprint, kLanes * kMostTextures> footprints;
  Footprint* next = footprints.data();
  for_each_lane(has_textures, [&](int lane) {
    for (const TextureBinding& binding : scene.materials[numbers[lane]].textures) {
      const auto& [u, v] = uvs[binding.texture.uv_set];
      if (!binding.repeats_last) *next++ = find_footprint(binding.texture, {u[lane], v[lane]});
    }
  });

  next = footprints.data();
  for_each_lane(has_textures, [&](int lane) {
    const CompiledMaterial& material = scene.materials[numbers[lane]];
    values[lane] = material.values;
    Float4 texel{};
    for (const TextureBinding& binding : material.textures) {
      if (!binding.repeats_last) texel = blend_footprint(binding.texture, *next++);
      float* words = reinterpret_cast<float*>(&values[lane]) + binding.word;
      for (int i = 0; i < binding.count; ++i) words[i] *= texel[binding.channel + i];
    }
  });
}

Rgb<Pack> saturated(const Rgb<Pack>& color) { return {saturate(color.x), saturate(color.y), saturate(color.z)}; }

/// Textures of floats, vertex colours and the colours that exporters write may hold any value.
void bring_into_range(MaterialPoint& material) {
  Substrate<Pack>& substrate = material.substrate;
  substrate.color = saturated(substrate.color);
  for (Pack* share : {&substrate.roughness, &substrate.metallic, &substrate.specular, &substrate.transmission}) {
    *share = saturate(*share);
  }
  substrate.specular_color = max(substrate.specular_color, Rgb<Pack>{});
  substrate.emission = min(max(substrate.emission, Rgb<Pack>{}), splat(Pack{kBrightestTexel}));
  if (!material.has_finish) return;

  Finish<Pack>& finish = material.finish;
  for (Pack* share : {&finish.coat, &finish.coat_roughness, &finish.sheen_roughness, &finish.film}) {
    *share = saturate(*share);
  }
  for (Vec3<Pack>* shares : {&finish.sheen, &finish.anisotropy, &finish.bump.texel, &finish.coat_bump.texel}) {
    *shares = saturated(*shares);
  }
}

}  // namespace

[[gnu::flatten]] MaterialPoint material_at(const CompiledScene& scene, const Surface<Pack>& surface,
                                           const SurfacePoint& point) {
  const PerLane<std::uint32_t> numbers = lanes_of(surface.material);
  PerLane<const MaterialValues*> values;
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = &scene.materials[numbers[lane]].values;

  PerLane<MaterialValues> textured;
  if (const PackMask has_textures = has(surface.flags, surface_flag::kTextured); any(has_textures)) {
    apply_textures(scene, numbers, point, has_textures, textured);
    for_each_lane(has_textures, [&](int lane) { values[lane] = &textured[lane]; });
  }

  const auto gather_part = [&]<class Part>(Part MaterialValues::* part) {
    PerLane<const Part*> rows;
    for (int lane = 0; lane < kLanes; ++lane) rows[lane] = &(values[lane]->*part);
    return gather(rows);
  };
  MaterialPoint material;
  material.substrate = gather_part(&MaterialValues::substrate);
  material.has_finish = any(has(surface.flags, surface_flag::kHasFinish));
  if (material.has_finish) material.finish = gather_part(&MaterialValues::finish);

  material.substrate.color = material.substrate.color * point.color;
  bring_into_range(material);
  return material;
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
