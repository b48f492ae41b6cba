// From MTL's Phong model and its PBR extension to metallic-roughness. docs/formats.md has the table.
#include <fmt/format.h>

#include "io/model/textures.hpp"
#include "io/obj/mtl.hpp"
#include "math/vector.hpp"

namespace sfumato {
namespace {

Color reflectance(const Rgb<float>& color) { return {saturate(color.x), saturate(color.y), saturate(color.z)}; }

class MtlConverter {
 public:
  MtlConverter(const MtlEntry& entry, const WarningHandler& warn)
      : entry_(entry), warn_(warn), material_{.name = entry.name} {}

  Material translate() {
    read_phong();
    read_opacity();
    if (entry_.from_blender) {
      read_blender_dialect();
    } else if (!has("pr") && !has("pm")) {
      read_mirror_or_glass();
    }
    read_pbr();
    read_maps();
    read_normal_map();
    return material_;
  }

 private:
  [[nodiscard]] bool has(const char* key) const { return entry_.values.contains(key); }
  [[nodiscard]] Rgb<float> color(const char* key, float otherwise) const {
    return has(key) ? max(to_vec(entry_.values.at(key)), splat(0.f)) : splat(otherwise);
  }
  [[nodiscard]] float number(const char* key, float otherwise) const { return color(key, otherwise).x; }
  [[nodiscard]] float fraction(const char* key, float otherwise) const { return saturate(number(key, otherwise)); }
  [[nodiscard]] float illum() const { return number("illum", 2); }

  /// The map for a keyword. Null if there is none, or if its picture could not be read.
  [[nodiscard]] const MtlMap* map(const char* key) const {
    const auto found = entry_.maps.find(key);
    return found != entry_.maps.end() && found->second.texture.bitmap ? &found->second : nullptr;
  }

  void warn(const std::string& problem, const std::string& remedy) const {
    const Location where{entry_.file};
    warn_({where, fmt::format("material '{}' {}", material_.name, problem), remedy});
  }

  void read_phong() {
    const bool placeholder = entry_.maps.contains("map_kd") && max_part(color("kd", 0)) == 0;
    if (!placeholder) material_.color.factor = reflectance(color("kd", 0.8f));
    material_.emission.factor = to_array(color("ke", 0));
    material_.specular.factor = illum() < 2 ? 0 : saturate(2 * max_part(color("ks", 0.5f)));
    if (has("ns")) material_.roughness.factor = roughness_of_phong(number("ns", 0));
  }

  /// The opacity, from `d` or `Tr`. MeshLab writes `Tr 1` for what is opaque.
  void read_opacity() {
    const float transparency = fraction("tr", 0);
    material_.opacity.factor = fraction("d", transparency == 1 ? 1 : 1 - transparency);
    if (material_.opacity.factor == 0 && illum() < 4 && map("map_d") == nullptr) {
      warn("is invisible, since it has 'd 0'", "write 'd 1' if it should be opaque");
    }
  }

  /// Blender packs its own material into the old keys, and its `illum` means neither mirror nor glass.
  void read_blender_dialect() {
    if (has("ns")) material_.roughness.factor = 1 - sqrt(saturate(number("ns", 0) / 1000));
    if (illum() == 3 || illum() == 6) material_.metallic.factor = fraction("ka", 0);
    if (has("pr")) material_.transmission.factor = fraction("tf", 0);
    read_ior();
  }

  /// Maya writes `illum 4` for everything, so that is glass only if it is also see-through.
  void read_mirror_or_glass() {
    const Rgb<float> diffuse = color("kd", 0);
    const float opacity = material_.opacity.factor;
    if ((illum() == 3 || illum() == 5 || illum() == 8) && max_part(color("ks", 0)) > max_part(diffuse)) {
      material_.color.factor = reflectance(color("ks", 0));
      material_.metallic.factor = 1;
      material_.roughness.factor = 0;
    } else if (illum() == 6 || illum() == 7) {
      const Rgb<float> filter = color("tf", 1);  // exporters disagree on whether 0 or 1 is clear: keep only its hue
      make_glass(max_part(filter) > 0 ? filter / max_part(filter) : splat(1.f), 1);
    } else if ((illum() == 4 || illum() == 9) && opacity < 1 && map("map_d") == nullptr) {
      make_glass(mix(splat(1.f), diffuse, opacity), 1 - opacity);
      material_.thin = true;
    }
  }

  void make_glass(const Rgb<float>& tint, float transmission) {
    material_.color.factor = reflectance(tint);
    material_.transmission.factor = transmission;
    material_.opacity.factor = material_.specular.factor = 1;
    material_.roughness.factor = 0;
    read_ior();
  }

  /// The index of refraction. Exporters write 0 or 1 when they have none.
  void read_ior() {
    if (number("ni", 1) > 1) material_.ior = number("ni", 1);
  }

  void read_pbr() {
    material_.roughness.factor = fraction("pr", material_.roughness.factor);
    material_.metallic.factor = fraction("pm", material_.metallic.factor);
    material_.sheen.factor = reflectance(color("ps", 0));
    material_.sheen_roughness.factor = 0.5f;
    material_.clearcoat.factor = fraction("pc", 0);
    material_.clearcoat_roughness.factor = fraction("pcr", 0);
    material_.anisotropy.factor = fraction("aniso", 0);
    material_.anisotropy_rotation = 360 * fraction("anisor", 0);
  }

  /// Applies a map. It replaces the plain value, which exporters fill with a placeholder.
  void apply_map(const char* key, Textured<Color>& property) const {
    if (map(key) == nullptr) return;
    property = {{1, 1, 1}, map(key)->texture};
    property.texture->srgb = true;
  }
  void apply_map(const char* key, Textured<float>& property) const {
    if (map(key) == nullptr) return;
    property = {1, map(key)->texture};
    const int usual = &property == &material_.opacity ? opacity_channel(*property.texture->bitmap) : 0;
    property.texture->channel = map(key)->channel.value_or(usual);
  }

  void read_maps() {
    apply_map("map_kd", material_.color);
    apply_map("map_ps", material_.sheen);
    apply_map("map_d", material_.opacity);
    for (const char* key : {"map_ns", "map_pr"}) apply_map(key, material_.roughness);
    for (const char* key : {"map_refl", "map_pm"}) apply_map(key, material_.metallic);
    apply_map("map_ke", material_.emission);
    if (max_part(color("ke", 0)) > 0) material_.emission.factor = to_array(color("ke", 0));
  }

  void read_normal_map() {
    for (const std::string key : {"norm", "map_bump", "bump"}) {
      const MtlMap* found = map(key.c_str());
      if (found == nullptr) continue;
      if (key == "norm" || found->holds_normals) {
        material_.normal = {found->bump_scale, found->texture};
      } else {
        warn(fmt::format("has the height map '{}', which is left out", found->name), "bake it to a normal map");
      }
      return;
    }
  }

  const MtlEntry& entry_;
  const WarningHandler& warn_;
  Material material_;
};

}  // namespace

bool is_normal_map(const Bitmap& bitmap) {
  if (bitmap.channels < 3) return false;
  Bitmap middle_row{{bitmap.size.width, 1}, bitmap.channels, bitmap.precision};
  const std::ptrdiff_t length = std::ssize(bitmap.texels) / bitmap.size.height;
  const auto start = bitmap.texels.begin() + bitmap.size.height / 2 * length;
  middle_row.texels.assign(start, start + length);
  Rgb<float> sum{};
  for (const Float4& pixel : to_image(middle_row).pixels) sum += {pixel[0], pixel[1], pixel[2]};
  return sum.z > 1.5f * max(sum.x, sum.y);
}

Material to_material(const MtlEntry& entry, const WarningHandler& warn) {
  return MtlConverter{entry, warn}.translate();
}

float roughness_of_phong(float exponent) { return sqrt(sqrt(2 / (max(exponent, 0.f) + 2))); }

}  // namespace sfumato
