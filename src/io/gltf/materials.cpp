#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/gltf/steps.hpp"
#include "io/gltf/textures.hpp"
#include "math/affine.hpp"
#include "util/require.hpp"

namespace sfumato::gltf {
namespace {

constexpr float kUnbounded = std::numeric_limits<float>::max();
constexpr int kRed = 0, kGreen = 1, kBlue = 2, kAlpha = 3;

/// The reflectance at normal incidence of a dielectric of index 1.5.
constexpr float kDefaultReflectance = 0.04f;

/// Exporters stray past the ends of a range by rounding, so values are clamped and not refused.
float bounded(const Json& value, float fallback, float low = 0, float high = 1) {
  return std::clamp(static_cast<float>(value.number(fallback)), low, high);
}

template <std::size_t N>
std::array<float, N> bounded(const Json& value, const std::array<float, N>& fallback, float high = 1) {
  std::array<float, N> parts = value.numbers(fallback);
  for (float& part : parts) part = std::clamp(part, 0.f, high);
  return parts;
}

Color scaled(Color color, double by) {
  for (float& part : color) part = static_cast<float>(std::min<double>(part * by, kUnbounded));
  return color;
}

std::string_view alpha_mode(const Json& material) {
  const std::string_view mode = material["alphaMode"].text("OPAQUE");
  if (mode == "OPAQUE" || mode == "MASK" || mode == "BLEND") return mode;
  material["alphaMode"].fail(fmt::format("is '{}', and must be OPAQUE, MASK or BLEND", mode));
}

/// Reads one material. It asks for no texture that a factor of zero would hide.
class MaterialReader {
 public:
  MaterialReader(const Json& json, Textures& textures) : json_(json), textures_(textures) {}

  Material read() {
    material_.name = json_["name"].text("");
    material_.emits_from_back = json_["doubleSided"].is_true();
    material_.unlit = bool{json_.extension("KHR_materials_unlit")};
    const Json core = json_["pbrMetallicRoughness"];
    if (const Json older = json_.extension("KHR_materials_pbrSpecularGlossiness"); older && !material_.unlit) {
      read_base(older["diffuseFactor"], older["diffuseTexture"]);
      read_specular_glossiness(older);
    } else {
      read_base(core["baseColorFactor"], core["baseColorTexture"]);
      if (material_.unlit) return material_;
      read_metallic_roughness(core);
    }
    material_.normal = normal_map(json_["normalTexture"]);
    read_emission();
    read_transmission();
    read_clearcoat(json_.extension("KHR_materials_clearcoat"));
    read_sheen(json_.extension("KHR_materials_sheen"));
    read_anisotropy(json_.extension("KHR_materials_anisotropy"));
    read_iridescence(json_.extension("KHR_materials_iridescence"));
    return material_;
  }

 private:
  Textured<Color> color(const Color& factor, const Json& info) {
    Textured<Color> value{factor, factor == Color{} ? std::nullopt : textures_.find(info)};
    if (value.texture) value.texture->srgb = true;
    return value;
  }

  Textured<float> number(float factor, const Json& info, int channel = kRed) {
    Textured<float> value{factor, factor == 0 ? std::nullopt : textures_.find(info)};
    if (value.texture) value.texture->channel = channel;
    return value;
  }

  /// A textured value that runs from `at_zero` to `at_one`, neither negative. It is `at_one` without a texture.
  Textured<float> ramp(float at_zero, float at_one, const Json& info, int channel) {
    Textured<float> value = number(std::max(at_zero, at_one), info, channel);
    if (!value.texture) return {at_one};
    value.texture->bias = at_zero / value.factor;
    value.texture->gain = (at_one - at_zero) / value.factor;
    return value;
  }

  Textured<float> normal_map(const Json& info) { return number(static_cast<float>(info["scale"].number(1)), info); }

  void read_base(const Json& factor, const Json& info) {
    const auto [red, green, blue, alpha] = bounded(factor, Float4{1, 1, 1, 1});
    material_.color = color({red, green, blue}, info);
    if (alpha_mode(json_) == "OPAQUE") return;
    if (alpha_mode(json_) == "MASK") material_.opacity_cutoff = bounded(json_["alphaCutoff"], 0.5f, 0, kUnbounded);
    material_.opacity = number(alpha, info, kAlpha);
    auto& texture = material_.opacity.texture;
    if (texture && texture->bitmap->channels % 2 == 1) texture.reset();  // grey or RGB: there is no alpha to look up
  }

  void read_metallic_roughness(const Json& core) {
    material_.roughness = number(bounded(core["roughnessFactor"], 1), core["metallicRoughnessTexture"], kGreen);
    material_.metallic = number(bounded(core["metallicFactor"], 1), core["metallicRoughnessTexture"], kBlue);

    const Json specular = json_.extension("KHR_materials_specular");
    Color tint = bounded(specular["specularColorFactor"], Color{1, 1, 1}, kUnbounded);
    const float ior = bounded(json_.extension("KHR_materials_ior")["ior"], 1.5f, 0, kUnbounded);
    if (ior == 0) {  // the extension's way to say that the tint is the reflectance itself
      tint = scaled(tint, 1 / kDefaultReflectance);
    } else {
      material_.ior = std::max(ior, 1.f);
    }
    material_.specular = number(bounded(specular["specularFactor"], 1), specular["specularTexture"], kAlpha);
    material_.specular_color = color(tint, specular["specularColorTexture"]);
  }

  /// Converts KHR_materials_pbrSpecularGlossiness to a dielectric whose reflectance is the specular colour.
  void read_specular_glossiness(const Json& older) {
    const Json info = older["specularGlossinessTexture"];
    const Color reflectance = bounded(older["specularFactor"], Color{1, 1, 1});
    material_.specular_color = color(scaled(reflectance, 1 / kDefaultReflectance), info);
    material_.roughness = ramp(1, 1 - bounded(older["glossinessFactor"], 1), info, kAlpha);
  }

  void read_emission() {
    const Json info = json_["emissiveTexture"];
    const float strength =
        bounded(json_.extension("KHR_materials_emissive_strength")["emissiveStrength"], 1, 0, kUnbounded);
    material_.emission = color(scaled(bounded(json_["emissiveFactor"], Color{}, kUnbounded), strength), info);
    if (info && !material_.emission.texture) material_.emission = {};  // or a lost image would make all of it emit
  }

  /// Rays measure the real thickness, so the file's only tells a solid from a sheet. The attenuation distance is in
  /// world space, and no node's scale applies to it.
  void read_transmission() {
    const Json transmission = json_.extension("KHR_materials_transmission");
    const Json volume = json_.extension("KHR_materials_volume");
    material_.transmission =
        number(bounded(transmission["transmissionFactor"], 0), transmission["transmissionTexture"]);
    material_.thin = volume["thicknessFactor"].number(0) <= 0;
    const float distance = bounded(volume["attenuationDistance"], 0, 0, kUnbounded);
    if (material_.thin || distance == 0) return;
    material_.attenuation_color = bounded(volume["attenuationColor"], Color{1, 1, 1});
    material_.attenuation_distance = distance;
  }

  void read_clearcoat(const Json& coat) {
    material_.clearcoat = number(bounded(coat["clearcoatFactor"], 0), coat["clearcoatTexture"]);
    if (material_.clearcoat.factor == 0) return;
    material_.clearcoat_roughness =
        number(bounded(coat["clearcoatRoughnessFactor"], 0), coat["clearcoatRoughnessTexture"], kGreen);
    material_.clearcoat_normal = normal_map(coat["clearcoatNormalTexture"]);
  }

  void read_sheen(const Json& sheen) {
    material_.sheen = color(bounded(sheen["sheenColorFactor"], Color{}), sheen["sheenColorTexture"]);
    if (material_.sheen.factor == Color{}) return;
    material_.sheen_roughness =
        number(bounded(sheen["sheenRoughnessFactor"], 0), sheen["sheenRoughnessTexture"], kAlpha);
  }

  void read_anisotropy(const Json& brushed) {
    material_.anisotropy = number(bounded(brushed["anisotropyStrength"], 0), brushed["anisotropyTexture"], kBlue);
    material_.anisotropy_rotation =
        static_cast<float>(std::fmod(brushed["anisotropyRotation"].number(0) / radians(1), 360));
  }

  void read_iridescence(const Json& film) {
    material_.iridescence = number(bounded(film["iridescenceFactor"], 0), film["iridescenceTexture"]);
    if (material_.iridescence.factor == 0) return;
    material_.iridescence_ior = bounded(film["iridescenceIor"], 1.3f, 1, kUnbounded);
    material_.iridescence_thickness = ramp(bounded(film["iridescenceThicknessMinimum"], 100, 0, kUnbounded),
                                           bounded(film["iridescenceThicknessMaximum"], 400, 0, kUnbounded),
                                           film["iridescenceThicknessTexture"], kGreen);
  }

  Json json_;
  Textures& textures_;
  Material material_;
};

}  // namespace

std::vector<Material> read_materials(Document& document, const std::vector<Json>& entries) {
  require_memory(double(entries.size()) * sizeof(Material), "its materials", {document.file()});
  Textures textures{document};
  const auto read_all = [&] {
    std::vector<Material> materials;
    materials.reserve(entries.size());
    for (const Json& entry : entries) materials.push_back(MaterialReader{entry, textures}.read());
    return materials;
  };
  read_all();  // only to learn which images are wanted, so that they can be decoded side by side
  textures.decode_wanted();
  return read_all();
}

bool is_opaque(const Json& primitive) { return alpha_mode(primitive["material"].maybe_in("materials")) == "OPAQUE"; }

}  // namespace sfumato::gltf
