#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "bsdf/albedo_table.hpp"
#include "bsdf/parameters.hpp"
#include "texture/texture.hpp"

namespace sfumato {

struct MaterialValues {
  BaseParameters<float> base;
  LayerParameters<float> layers;
};

/// Multiplies `count` words of MaterialValues, from `word` on, by as many channels of a texture, from `channel` on.
struct TextureBinding {
  TextureView texture;
  int channel = 0;
  int word = 0;
  int count = 0;
  bool repeats_last = false;  ///< The binding before it has just read the same texel.
};

/// Each word has one texture at most.
inline constexpr std::size_t kMaxTextures = sizeof(MaterialValues) / sizeof(float);

/// Hits of one kind are shaded together, so that no lane waits on lobes that only its neighbour has.
enum class MaterialKind : std::uint8_t { kMatte, kGlossy, kLayered, kGlass, kCount };

struct CompiledMaterial {
  MaterialValues values{};
  std::uint32_t first_texture = 0, texture_count = 0;  ///< Its range of TextureBindings.
  MaterialKind kind = MaterialKind::kMatte;
  int tangent_uv_set = 0;  ///< The UVs that tangents follow, where a mesh has no tangents.
};

struct MaterialsView {
  const CompiledMaterial* materials = nullptr;
  const TextureBinding* textures = nullptr;
  const Vec4<float>* absorption = nullptr;  ///< Each material's absorption per metre, in x, y and z.
  AlbedoTables albedo_tables{};
};

class MaterialTable {
 public:
  /// The material's number, which it gets on first sight.
  std::uint32_t add(const Material& material);

  [[nodiscard]] const CompiledMaterial& operator[](std::uint32_t number) const { return materials_[number]; }

  /// The view is valid until the next add().
  [[nodiscard]] MaterialsView view() const;

 private:
  std::uint32_t glass_table(float ior);

  std::vector<CompiledMaterial> materials_;
  std::vector<TextureBinding> textures_;
  std::vector<Vec4<float>> absorption_;
  std::unordered_map<const Material*, std::uint32_t> numbers_;
  std::vector<AlbedoEntry> glass_albedo_;
  std::map<float, std::uint32_t> glass_tables_;
  const AlbedoEntry* reflection_albedo_ = nullptr;
  const AlbedoEntry* sheen_albedo_ = nullptr;
};

/// Whether it emits light that next-event estimation should sample.
bool is_emissive(const Material& material);

}  // namespace sfumato
