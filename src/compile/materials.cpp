#include "compile/materials.hpp"

#include <algorithm>
#include <mutex>

#include "math/affine.hpp"

namespace sfumato {
namespace {

/// Copies a Material's factors into its values, and notes which words each texture multiplies.
class Binder {
 public:
  Binder(CompiledMaterial& compiled, std::vector<TextureBinding>& textures) : compiled_(compiled), textures_(textures) {
    compiled.first_texture = textures.size();
  }

  void bind(float& value, const Textured<float>& source) {
    value = source.factor;
    if (source.texture && value != 0) add(*source.texture, source.texture->channel, &value, 1);
  }
  void bind(Rgb<float>& value, const Textured<Color>& source) {
    value = to_vec(source.factor);
    if (source.texture && max_part(value) > 0) add(*source.texture, 0, &value, 3);
  }
  /// Binds a texture of directions. `plain` is the texel to use if there is no texture.
  void bind(Vec3<float>& texel, const std::optional<Texture>& texture, const Vec3<float>& plain) {
    texel = texture ? splat(1.f) : plain;
    if (!texture) return;
    add(*texture, 0, &texel, 3);
    compiled_.tangent_uv_set = texture->uv_set;
  }
  void bind(NormalMapSample<float>& bump, const Textured<float>& source) {
    bind(bump.texel, source.texture, {0.5f, 0.5f, 1});
    bump.scale = source.factor;
  }

 private:
  void add(const Texture& texture, int channel, const void* target, int count) {
    const auto offset = static_cast<const char*>(target) - reinterpret_cast<const char*>(&compiled_.values);
    const TextureView view{texture};
    const bool repeats = compiled_.texture_count++ > 0 && textures_.back().texture == view;
    textures_.push_back({view, channel, static_cast<int>(offset / sizeof(float)), count, repeats});
  }

  CompiledMaterial& compiled_;
  std::vector<TextureBinding>& textures_;
};

bool has_layers(const Material& material) {
  return material.normal.texture || material.clearcoat.factor > 0 || max_part(to_vec(material.sheen.factor)) > 0 ||
         material.anisotropy.factor > 0 || material.iridescence.factor > 0;
}

Rgb<float> absorption_of(const Material& material) {
  if (material.thin || material.transmission.factor == 0) return {};
  const auto [r, g, b] = material.attenuation_color;
  return -Rgb<float>{log(max(r, 1e-6f)), log(max(g, 1e-6f)), log(max(b, 1e-6f))} / material.attenuation_distance;
}

std::uint32_t flags_of(const Material& material) {
  using namespace material_flag;
  return (material.thin ? kThin : 0) | (material.unlit ? kUnlit : 0) | (material.emits_from_back ? kEmitsFromBack : 0) |
         (has_layers(material) ? kHasLayers : 0) | (max_part(absorption_of(material)) > 0 ? kAbsorbs : 0);
}

MaterialKind kind_of(const Material& material) {
  if (material.transmission.factor > 0) return MaterialKind::kGlass;
  if (has_layers(material)) return MaterialKind::kLayered;
  return material.specular.factor > 0 || material.metallic.factor > 0 ? MaterialKind::kGlossy : MaterialKind::kMatte;
}

/// A table takes longer to make than a small frame takes to render, so tables are kept for all renders.
std::vector<AlbedoEntry> glass_albedo_of(float ior) {
  constexpr std::size_t kMaxKept = 256;
  static std::mutex mutex;
  static std::map<float, std::vector<AlbedoEntry>> kept;
  std::unique_lock lock{mutex};
  if (const auto found = kept.find(ior); found != kept.end()) return found->second;
  lock.unlock();
  std::vector<AlbedoEntry> table = tabulate_glass_albedo(ior);
  lock.lock();
  if (kept.size() == kMaxKept) kept.clear();
  return kept[ior] = std::move(table);
}

CompiledMaterial compile(const Material& material, std::vector<TextureBinding>& textures) {
  CompiledMaterial compiled;
  compiled.kind = kind_of(material);
  Binder binder{compiled, textures};

  BaseParameters<float>& base = compiled.values.base;
  binder.bind(base.color, material.color);
  binder.bind(base.roughness, material.roughness);
  binder.bind(base.metallic, material.metallic);
  binder.bind(base.specular_color, material.specular_color);
  binder.bind(base.specular, material.specular);
  binder.bind(base.transmission, material.transmission);
  binder.bind(base.emission, material.emission);
  constexpr float kInfiniteIor = 1e4f;
  base.ior = material.ior == 0 ? kInfiniteIor : material.ior;  // glTF writes 0 for an infinite index
  base.flags = flags_of(material);

  LayerParameters<float>& layers = compiled.values.layers;
  binder.bind(layers.anisotropy, material.anisotropy.texture, {1, 0.5f, 1});
  layers.anisotropy.z = material.anisotropy.factor;
  layers.anisotropy_rotation = static_cast<float>(radians(std::remainder(material.anisotropy_rotation, 360)));
  binder.bind(layers.coat_bump, material.clearcoat_normal);
  binder.bind(layers.bump, material.normal);
  binder.bind(layers.sheen, material.sheen);
  binder.bind(layers.sheen_roughness, material.sheen_roughness);
  binder.bind(layers.coat, material.clearcoat);
  binder.bind(layers.coat_roughness, material.clearcoat_roughness);
  binder.bind(layers.film, material.iridescence);
  binder.bind(layers.film_thickness, material.iridescence_thickness);
  layers.film_ior = material.iridescence_ior;
  return compiled;
}

}  // namespace

std::uint32_t MaterialTable::add(const Material& material) {
  const auto [entry, is_new] = numbers_.try_emplace(&material, materials_.size());
  if (!is_new) return entry->second;

  MaterialValues& values = materials_.emplace_back(compile(material, textures_)).values;
  if (values.base.transmission > 0) values.base.glass_table = glass_table(values.base.ior);
  // Each table is made once, and only if it is needed. It is made here, where all threads are free to help.
  if (materials_.back().kind != MaterialKind::kMatte) {
    static const std::vector<AlbedoEntry> reflection = tabulate_reflection_albedo();
    reflection_albedo_ = reflection.data();
  }
  if (max_part(values.layers.sheen) > 0) {
    static const std::vector<AlbedoEntry> sheen = tabulate_sheen_albedo();
    sheen_albedo_ = sheen.data();
  }
  const Rgb<float> absorption = absorption_of(material);
  absorption_.push_back({absorption.x, absorption.y, absorption.z, 0});
  return entry->second;
}

/// The albedo changes slowly with the index, so near ones share a table: a scene may have thousands.
std::uint32_t MaterialTable::glass_table(float ior) {
  ior = clamp(std::round(100 * ior), 1.f, 1000.f) / 100;
  const auto [entry, is_new] = glass_tables_.try_emplace(ior, glass_albedo_.size());
  if (is_new) std::ranges::copy(glass_albedo_of(ior), std::back_inserter(glass_albedo_));
  return entry->second;
}

MaterialsView MaterialTable::view() const {
  return {materials_.data(),
          textures_.data(),
          absorption_.data(),
          {reflection_albedo_, glass_albedo_.data(), sheen_albedo_}};
}

bool is_emissive(const Material& material) { return max_part(to_vec(material.emission.factor)) > 0 && !material.unlit; }

}  // namespace sfumato
