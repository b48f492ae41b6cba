#include <cmath>

#include "gltf/gltf_fixture.hpp"
#include "io/file.hpp"
#include "sfumato/image.hpp"

namespace sfumato::test {
namespace {

class GltfMaterials : public Gltf {
 protected:
  GltfMaterials() {
    write_image(scratch / "half clear.png", {{2, 1}, std::vector(2, Float4{0.5f, 0.5f, 0.5f, 0.5f})}, {});
    write_image(scratch / "solid.jpg", {{1, 3}, std::vector(3, Float4{1, 1, 1, 1})}, {});
    add_view(sfumato::read_file(scratch / "solid.jpg"));
  }

  /// Textures 0 and 1 share a PNG with alpha; 2 is an embedded JPEG; the file of 3 is lost.
  Material read_material(const std::string& members) {
    return read(with_primitive(R"("attributes": {"POSITION": 0}, "material": 0)") + R"(,
      "images": [{"uri": "half%20clear.png"}, {"bufferView": 1}, {"uri": "lost.png"}, {"uri": "https://example.invalid/a.png"}],
      "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
      "textures": [{"source": 0}, {"source": 0, "sampler": 0}, {"source": 1}, {"source": 2}, {"source": 3},
                   {"source": 2, "extensions": {"EXT_texture_webp": {"source": 1}}}],
      "materials": [{)" +
                members + "}]")
        .materials.at(0);
  }

  Material read_extension(const std::string& name, const std::string& members) {
    return read_material(R"("extensions": {"KHR_materials_)" + name + R"(": {)" + members + "}}");
  }
};

float value_at(const Textured<float>& value, float texel) {
  return value.factor * (value.texture.value().bias + value.texture.value().gain * texel);
}

TEST_F(GltfMaterials, TheDefaultIsRoughWhiteMetal) {
  const Material material = read(with_primitive()).materials.at(0);
  EXPECT_EQ(material.color.factor, (Color{1, 1, 1}));
  EXPECT_EQ(material.metallic.factor, 1);
  EXPECT_EQ(material.roughness.factor, 1);
  EXPECT_FALSE(material.emits_from_back);
}

TEST_F(GltfMaterials, CoreTexturesHaveTheirChannelsAndEncodingsAndShareOneBitmap) {
  const Material material = read_material(R"("doubleSided": true, "emissiveFactor": [1, 0.5, 0],
    "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1, "texCoord": 1},
                             "roughnessFactor": 1.0001},
    "normalTexture": {"index": 2, "scale": -2}, "emissiveTexture": {"index": 5},
    "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8}})");
  const Texture color = material.color.texture.value();
  const Texture roughness = material.roughness.texture.value();
  EXPECT_TRUE(color.srgb);
  EXPECT_EQ(color.bitmap->size, (Size{2, 1}));
  EXPECT_EQ(color.bitmap, roughness.bitmap);
  EXPECT_FALSE(roughness.srgb);
  EXPECT_EQ(roughness.channel, 1);
  EXPECT_EQ(roughness.uv_set, 1);
  EXPECT_EQ(roughness.wrap, (std::array{Wrap::kClamp, Wrap::kMirror}));
  EXPECT_TRUE(roughness.nearest && !color.nearest);
  EXPECT_EQ(material.roughness.factor, 1);
  EXPECT_EQ(material.metallic.texture.value().channel, 2);
  EXPECT_EQ(value_at(material.normal, 1), -2);
  EXPECT_EQ(material.emission.factor, (Color{8, 4, 0}));
  EXPECT_EQ(material.emission.texture.value().bitmap->size, (Size{1, 3}));
  EXPECT_TRUE(material.emits_from_back);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(GltfMaterials, AlphaModes) {
  const auto with_mode = [&](const std::string& mode, int texture) {
    return read_material(R"("alphaCutoff": 0.25, "alphaMode": ")" + mode + R"(", "pbrMetallicRoughness":
      {"baseColorFactor": [0, 0, 0, 0.5], "baseColorTexture": {"index": )" +
                         std::to_string(texture) + "}}");
  };
  const Material opaque = with_mode("OPAQUE", 0);
  EXPECT_TRUE(opaque.opacity.factor == 1 && !opaque.opacity.texture && !opaque.opacity_cutoff);
  const Material blend = with_mode("BLEND", 0);
  EXPECT_TRUE(blend.opacity.factor == 0.5f && blend.opacity.texture.value().channel == 3 && !blend.opacity_cutoff);
  EXPECT_EQ(with_mode("MASK", 0).opacity_cutoff, 0.25f);
  EXPECT_FALSE(with_mode("BLEND", 2).opacity.texture);
  EXPECT_TRUE(fails_with("materials[0].alphaMode is 'CLIP'", [&] { with_mode("CLIP", 0); }));
}

TEST_F(GltfMaterials, TheTextureTransformOfTheSpecificationShowsTheLowerLeftQuarter) {
  const Texture texture = read_material(R"("normalTexture": {"index": 0, "extensions": {"KHR_texture_transform":
    {"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.25], "texCoord": 1}}})")
                              .normal.texture.value();
  const auto [u, v] = texture.uv_transform;
  EXPECT_NEAR(u[0] + u[1] + u[2], 0.25, 1e-6);  // where (1, 1) lands
  EXPECT_NEAR(v[0] + v[1] + v[2], 0.5, 1e-6);
  EXPECT_EQ(texture.uv_set, 1);
}

TEST_F(GltfMaterials, OnlyAThickVolumeIsSolidAndAbsorbs) {
  EXPECT_TRUE(read_extension("transmission", R"("transmissionFactor": 1)").thin);
  const std::string tint = R"("attenuationColor": [1, 0.5, 0], "attenuationDistance": 3)";
  const Material sheet = read_extension("volume", tint);
  EXPECT_TRUE(sheet.thin && std::isinf(sheet.attenuation_distance));
  const Material solid = read_extension("volume", tint + R"(, "thicknessFactor": 0.1)");
  EXPECT_FALSE(solid.thin);
  EXPECT_EQ(solid.attenuation_color, (Color{1, 0.5f, 0}));
  EXPECT_EQ(solid.attenuation_distance, 3);
}

TEST_F(GltfMaterials, SpecularGlossinessKeepsItsReflectanceAndRoughness) {
  const Material material = read_extension("pbrSpecularGlossiness", R"("diffuseFactor": [0.5, 0, 0, 1],
    "specularFactor": [0.9, 0.5, 0.1], "glossinessFactor": 0.8, "specularGlossinessTexture": {"index": 0})");
  const float plain = std::pow((material.ior - 1) / (material.ior + 1), 2.f);
  EXPECT_FLOAT_EQ(material.specular_color.factor[0] * plain * material.specular.factor, 0.9f);
  EXPECT_TRUE(material.specular_color.texture.value().srgb);
  EXPECT_FLOAT_EQ(value_at(material.roughness, 0.5f), 1 - 0.8f * 0.5f);
  EXPECT_EQ(material.roughness.texture.value().channel, 3);
  EXPECT_EQ(material.metallic.factor, 0);
  EXPECT_EQ(material.color.factor, (Color{0.5f, 0, 0}));
  EXPECT_EQ(read_extension("pbrSpecularGlossiness", R"("glossinessFactor": 0.75)").roughness.factor, 0.25f);
}

TEST_F(GltfMaterials, Layers) {
  const Material film = read_extension("iridescence", R"("iridescenceFactor": 1, "iridescenceIor": 2,
    "iridescenceThicknessMinimum": 200, "iridescenceThicknessMaximum": 600, "iridescenceThicknessTexture": {"index": 0})");
  EXPECT_FLOAT_EQ(value_at(film.iridescence_thickness, 0.25f), 300);
  EXPECT_EQ(film.iridescence_thickness.texture.value().channel, 1);
  EXPECT_EQ(film.iridescence_ior, 2);

  const Material coat = read_extension("clearcoat", R"("clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25,
    "clearcoatTexture": {"index": 0}, "clearcoatRoughnessTexture": {"index": 0}, "clearcoatNormalTexture": {"index": 0})");
  EXPECT_TRUE(coat.clearcoat.factor == 0.5f && coat.clearcoat.texture.value().channel == 0);
  EXPECT_TRUE(coat.clearcoat_roughness.factor == 0.25f && coat.clearcoat_roughness.texture.value().channel == 1);
  EXPECT_TRUE(coat.clearcoat_normal.texture);

  const Material cloth = read_extension(
      "sheen", R"("sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": 0.5, "sheenRoughnessTexture": {"index": 0})");
  EXPECT_EQ(cloth.sheen.factor, (Color{1, 0, 0}));
  EXPECT_EQ(cloth.sheen_roughness.texture.value().channel, 3);

  const Material brushed =
      read_extension("anisotropy", R"("anisotropyStrength": 0.5, "anisotropyRotation": 1.5707963)");
  EXPECT_EQ(brushed.anisotropy.factor, 0.5f);
  EXPECT_FLOAT_EQ(brushed.anisotropy_rotation, 90);

  EXPECT_EQ(read_extension("specular", R"("specularTexture": {"index": 0})").specular.texture.value().channel, 3);
  EXPECT_EQ(read_extension("ior", R"("ior": 2)").ior, 2);
  EXPECT_FLOAT_EQ(read_extension("ior", R"("ior": 0)").specular_color.factor[0], 25);
  EXPECT_TRUE(read_extension("unlit", "").unlit);
}

TEST_F(GltfMaterials, ALostImageIsNamedOnceAndDoesNotGlow) {
  const Material material = read_material(R"("emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 3},
    "pbrMetallicRoughness": {"baseColorTexture": {"index": 3}})");
  EXPECT_TRUE(warned_once_of("lost.png"));
  EXPECT_FALSE(material.color.texture);
  EXPECT_EQ(material.emission.factor, Color{});
}

TEST_F(GltfMaterials, ImagesThatNothingNeedsAreNotOpened) {
  read_material(R"("occlusionTexture": {"index": 3}, "emissiveTexture": {"index": 3},
    "extensions": {"KHR_materials_volume": {"thicknessFactor": 1, "thicknessTexture": {"index": 3}}})");
  EXPECT_TRUE(warnings.empty());
}

TEST_F(GltfMaterials, AThirdUvSetAndAnAddressAreWarnings) {
  EXPECT_FALSE(read_material(R"("normalTexture": {"index": 0, "texCoord": 2})").normal.texture);
  EXPECT_TRUE(warned_once_of("materials[0].normalTexture uses TEXCOORD_2"));
  warnings.clear();
  EXPECT_FALSE(read_material(R"("normalTexture": {"index": 4})").normal.texture);
  EXPECT_TRUE(warned_once_of("may not fetch"));
}

TEST_F(GltfMaterials, Variants) {
  const Model model = read(with_primitive(R"("attributes": {"POSITION": 0}, "material": 2,
    "extensions": {"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [1]}]}})") +
                           R"(,
    "materials": [{"name": "silk"}, {"name": "unused"}, {"name": "wool"}],
    "extensions": {"KHR_materials_variants": {"variants": [{"name": "winter"}, {"name": "summer"}]}})");
  const Part& part = model.nodes.at(0).parts.at(0);
  EXPECT_EQ(model.variants, (std::vector<std::string>{"winter", "summer"}));
  EXPECT_EQ(model.materials.size(), 2);
  EXPECT_EQ(model.materials.at(part.material).name, "wool");
  EXPECT_EQ(model.materials.at(part.variant_materials.at(1)).name, "silk");
  EXPECT_FALSE(part.variant_materials.contains(0));
}

}  // namespace
}  // namespace sfumato::test
