#include "scene/schema/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/suggest.hpp"

namespace sfumato {

void Check::bitmap(std::string_view name, const Bitmap* bitmap) const {
  if (bitmap == nullptr) fail(fmt::format("the texture of {} has no bitmap", name), "give it one, or leave it out");
  const auto [width, height] = bitmap->size;
  const std::size_t bytes = bitmap->precision == Precision::kByte ? 1 : bitmap->precision == Precision::kFloat ? 4 : 2;
  if (width > 0 && height > 0 && bitmap->channels >= 1 && bitmap->channels <= 4 &&
      bitmap->texels.size() == bytes * bitmap->channels * width * height) {
    return;
  }
  fail(fmt::format("the bitmap of {} is {}x{} with {} channels, but has {} bytes", name, width, height,
                   bitmap->channels, bitmap->texels.size()),
       "give it at least one texel, 1 to 4 channels, and rows with no padding");
}

void Check::light(const Color& color, float strength) const {
  value("color", color, kNotNegative);
  value("strength", strength, kNotNegative);
  value("color times strength", std::ranges::max(color) * strength, kNotNegative);
}

void Check::lamp(const Lamp& lamp) const {
  light(lamp.color, lamp.strength);
  value("size", lamp.size, kNotNegative);
  value("radius", lamp.radius, kNotNegative);
  value("cone", lamp.cone, range::kLampAngle);
  value("angle", lamp.angle, range::kLampAngle);
  that(lamp.cone[0] <= lamp.cone[1], "the inner cone is wider than the outer", "give cone as [inner, outer]");
}

void Check::material(const Material& material) const {
  const auto textured = [this](std::string_view name, const auto& property, const Limits& limits) {
    value(name, property.factor, limits);
    if (!property.texture) return;
    const Texture& texture = *property.texture;
    bitmap(name, texture.bitmap.get());
    index("a texture's channel", texture.channel, 4);
    index("a texture's uv_set", texture.uv_set, 2);
    value("a texture's gain or bias", Float2{texture.gain, texture.bias});
    value("a texture's uv_transform", texture.uv_transform);
  };
  // Exporters write colours above 1, which count as 1. Only a scene file is held to that.
  textured("color", material.color, kNotNegative);
  textured("roughness", material.roughness, kUnit);
  textured("metallic", material.metallic, kUnit);
  textured("specular", material.specular, kUnit);
  textured("specular_color", material.specular_color, kNotNegative);
  textured("transmission", material.transmission, kUnit);
  textured("emission", material.emission, kNotNegative);
  textured("opacity", material.opacity, kUnit);
  textured("normal", material.normal, kAnyNumber);
  textured("clearcoat", material.clearcoat, kUnit);
  textured("clearcoat_roughness", material.clearcoat_roughness, kUnit);
  textured("clearcoat_normal", material.clearcoat_normal, kAnyNumber);
  textured("sheen", material.sheen, kNotNegative);
  textured("sheen_roughness", material.sheen_roughness, kUnit);
  textured("anisotropy", material.anisotropy, kUnit);
  textured("iridescence", material.iridescence, kUnit);
  textured("iridescence_thickness", material.iridescence_thickness, kNotNegative);
  value("ior", material.ior, kPositive);
  value("iridescence_ior", material.iridescence_ior, kPositive);
  value("anisotropy_rotation", material.anisotropy_rotation);
  value("opacity_cutoff", material.opacity_cutoff);
  value("attenuation_color", material.attenuation_color, kUnit);
  that(material.attenuation_distance > 0, "attenuation_distance is not above 0", "leave it out for a clear solid");
}

void Check::unknown(std::string_view kind, const std::string& name, std::vector<std::string> known) const {
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (known[i].empty()) known[i] = std::to_string(i);
  }
  fail(fmt::format("no {} is named '{}'", kind, name), suggest_name(name, known));
}

void Check::fail(std::string_view problem, std::string_view remedy) const {
  const std::string whole = owner_.empty() ? std::string(problem) : fmt::format("{}: {}", owner_, problem);
  throw Error({.where = {.file = file_}, .problem = whole, .remedy = std::string(remedy)});
}

void Check::out_of_range(std::string_view name, double given, const Limits& limits) const {
  fail(fmt::format("{} is {:g}", name, given), "it must be " + requirement_for(given, limits));
}

}  // namespace sfumato
