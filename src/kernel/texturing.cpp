#include "kernel/surface.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// Multiplies each lane's values by its textures.
void apply_textures(const SceneView& scene, const PerLane<std::uint32_t>& numbers, const SurfacePoint& point,
                    PackMask has_textures, PerLane<MaterialValues>& values) {
  const auto bindings_of = [&](int lane) {
    const CompiledMaterial& material = scene.materials.materials[numbers[lane]];
    return std::span{scene.materials.textures + material.first_texture, material.texture_count};
  };
  const auto uvs = std::bit_cast<std::array<std::array<PerLane<float>, 2>, 2>>(point.uvs);
  std::array<BilinearFootprint, kLanes * kMostTextures> footprints;
  BilinearFootprint* next = footprints.data();
  for_each_lane(has_textures, [&](int lane) {
    for (const TextureBinding& binding : bindings_of(lane)) {
      const auto& [u, v] = uvs[binding.texture.uv_set];
      if (!binding.repeats_last) *next++ = find_footprint(binding.texture, {u[lane], v[lane]});
    }
  });

  next = footprints.data();
  for_each_lane(has_textures, [&](int lane) {
    values[lane] = scene.materials.materials[numbers[lane]].values;
    Float4 texel{};
    for (const TextureBinding& binding : bindings_of(lane)) {
      if (!binding.repeats_last) texel = blend_footprint(binding.texture, *next++);
      float* words = reinterpret_cast<float*>(&values[lane]) + binding.word;
      for (int i = 0; i < binding.count; ++i) words[i] *= texel[binding.channel + i];
    }
  });
}

Rgb<Pack> saturated(const Rgb<Pack>& color) { return {saturate(color.x), saturate(color.y), saturate(color.z)}; }

/// Textures of floats, vertex colours and the colours that exporters write may hold any value.
void bring_into_range(MaterialPoint& material) {
  BaseParameters<Pack>& base = material.base;
  base.color = saturated(base.color);
  for (Pack* share : {&base.roughness, &base.metallic, &base.specular, &base.transmission}) {
    *share = saturate(*share);
  }
  base.specular_color = max(base.specular_color, Rgb<Pack>{});
  base.emission = min(max(base.emission, Rgb<Pack>{}), splat(Pack{kBrightestTexel}));
  if (!material.has_layers) return;

  LayerParameters<Pack>& layers = material.layers;
  for (Pack* share : {&layers.coat, &layers.coat_roughness, &layers.sheen_roughness, &layers.film}) {
    *share = saturate(*share);
  }
  for (Vec3<Pack>* shares : {&layers.sheen, &layers.anisotropy, &layers.bump.texel, &layers.coat_bump.texel}) {
    *shares = saturated(*shares);
  }
}

}  // namespace

[[gnu::flatten]] MaterialPoint material_at(const SceneView& scene, const Surface<Pack>& surface,
                                           const SurfacePoint& point) {
  const PerLane<std::uint32_t> numbers = lanes_of(surface.material);
  PerLane<const MaterialValues*> values;
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = &scene.materials.materials[numbers[lane]].values;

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
  material.base = gather_part(&MaterialValues::base);
  material.has_layers = any(has(surface.flags, surface_flag::kHasLayers));
  if (material.has_layers) material.layers = gather_part(&MaterialValues::layers);

  material.base.color = material.base.color * point.color;
  bring_into_range(material);
  return material;
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
