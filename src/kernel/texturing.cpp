// A material's values at a point of its surface, with its textures applied.
#include "kernel/surface.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// One texture of each lane's material, and where it is read.
struct TextureLookups {
  PackMask active;
  PerLane<const TextureBinding*> bindings;
  PerLane<BilinearFootprint<float>> footprints;
};

void find_footprints(TextureLookups& lookups, const SurfacePoint& point) {
  std::array<PerLane<const TexelAxis<float>*>, 2> axes;
  PerLane<BilinearFootprint<float>*> rows;
  PerLane<std::uint32_t> uv_sets;
  for (int lane = 0; lane < kLanes; ++lane) {
    const TextureView& texture = lookups.bindings[lane]->texture;
    for (int axis = 0; axis < 2; ++axis) axes[axis][lane] = &texture.axes[axis];
    uv_sets[lane] = texture.uv_set;
    rows[lane] = &lookups.footprints[lane];
  }
  const Vec2<Pack> uv = select(load(uv_sets.data()) == 0U, point.uvs[0], point.uvs[1]);
  scatter(BilinearFootprint<Pack>{find_texels(gather(axes[0]), uv), find_texels(gather(axes[1]), uv)}, rows);
  for_each_lane(lookups.active,
                [&](int lane) { prefetch_footprint(lookups.bindings[lane]->texture, lookups.footprints[lane]); });
}

/// `texels` holds those of the lookups before, which a binding may repeat.
void multiply_by_texels(const TextureLookups& lookups, PerLane<Float4>& texels, MaterialPoint& material) {
  PerLane<std::uint32_t> targets{};
  for_each_lane(lookups.active, [&](int lane) {
    const TextureBinding& binding = *lookups.bindings[lane];
    if (!binding.repeats_last) texels[lane] = blend_footprint(binding.texture, lookups.footprints[lane]);
    targets[lane] = 4 * binding.word + binding.channel;
  });
  const Vec4<Pack> channels = gather_span<Vec4>(texels.data(), lane_numbers());
  for (PackMask left = lookups.active; any(left);) {
    const int lane = std::countr_zero(bits_of(left));
    const TextureBinding& binding = *lookups.bindings[lane];
    const PackMask alike = left && load(targets.data()) == targets[lane];
    for (int i = 0; i < binding.count; ++i) {
      set_word(material, binding.word + i,
               word(material, binding.word + i) * select(alike, word(channels, binding.channel + i), 1.f));
    }
    left = left && !alike;
  }
}

/// All footprints are found, and their texels prefetched, before the first is read.
void apply_textures(const SceneView& scene, const PerLane<const CompiledMaterial*>& materials,
                    const SurfacePoint& point, MaterialPoint& material) {
  PerLane<std::uint32_t> counts;
  for (int lane = 0; lane < kLanes; ++lane) counts[lane] = materials[lane]->texture_count;
  std::array<TextureLookups, kMaxTextures> all_lookups;
  std::uint32_t size = 0;
  for (; any(UintPack{size} < load(counts.data())); ++size) {
    TextureLookups& lookups = all_lookups[size];
    lookups.active = UintPack{size} < load(counts.data());
    bool is_new = false;
    for (int lane = 0; lane < kLanes; ++lane) {
      lookups.bindings[lane] =
          scene.materials.textures + (size < counts[lane] ? materials[lane]->first_texture + size : 0);
      is_new |= !lookups.bindings[lane]->repeats_last;
    }
    if (is_new) find_footprints(lookups, point);
  }
  PerLane<Float4> texels{};
  for (const TextureLookups& lookups : std::span{all_lookups}.first(size))
    multiply_by_texels(lookups, texels, material);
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
  PerLane<const CompiledMaterial*> materials;
  for (int lane = 0; lane < kLanes; ++lane) materials[lane] = &scene.materials.materials[numbers[lane]];
  const auto gather_part = [&]<class Part>(Part MaterialValues::* part) {
    PerLane<const Part*> rows;
    for (int lane = 0; lane < kLanes; ++lane) rows[lane] = &(materials[lane]->values.*part);
    return gather(rows);
  };
  MaterialPoint material;
  material.base = gather_part(&MaterialValues::base);
  material.has_layers = any(has(surface.flags, surface_flag::kHasLayers));
  if (material.has_layers) material.layers = gather_part(&MaterialValues::layers);

  if (any(has(surface.flags, surface_flag::kTextured))) apply_textures(scene, materials, point, material);
  material.base.color = material.base.color * point.color;
  bring_into_range(material);
  return material;
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
