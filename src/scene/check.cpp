#include "scene/check.hpp"

#include <fmt/format.h>

#include "scene/suggest.hpp"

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

void Check::lamp(const Lamp& lamp) const {
  value("color", lamp.color, kNotNegative);
  value("strength", lamp.strength, kNotNegative);
  value("size", lamp.size, kNotNegative);
  value("radius", lamp.radius, kNotNegative);
  value("cone", lamp.cone, {0, 180});
  value("angle", lamp.angle, {0, 180});
  that(lamp.cone[0] <= lamp.cone[1], "the inner cone is wider than the outer", "give cone as [inner, outer]");
}

void Check::material(const Material& material) const {
  const auto textured = [this](std::string_view name, const auto& property, const Range& range) {
    value(name, property.factor, range);
    if (!property.texture) return;
    const Texture& texture = *property.texture;
    bitmap(name, texture.bitmap.get());
    index("a texture's channel", texture.channel, 4);
    index("a texture's uv_set", texture.uv_set, 2);
    value("a texture's gain or bias", Float2{texture.gain, texture.bias});
    value("a texture's uv_transform", texture.uv_transform);
  };
  textured("color", material.color, kNotNegative);
  textured("roughness", material.roughness, kZeroToOne);
  textured("metallic", material.metallic, kZeroToOne);
  textured("specular", material.specular, kZeroToOne);
  textured("specular_color", material.specular_color, kNotNegative);
  textured("transmission", material.transmission, kZeroToOne);
  textured("emission", material.emission, kNotNegative);
  textured("opacity", material.opacity, kZeroToOne);
  textured("normal", material.normal, kFinite);
  textured("clearcoat", material.clearcoat, kZeroToOne);
  textured("clearcoat_roughness", material.clearcoat_roughness, kZeroToOne);
  textured("clearcoat_normal", material.clearcoat_normal, kFinite);
  textured("sheen", material.sheen, kNotNegative);
  textured("sheen_roughness", material.sheen_roughness, kZeroToOne);
  textured("anisotropy", material.anisotropy, kZeroToOne);
  textured("iridescence", material.iridescence, kZeroToOne);
  textured("iridescence_thickness", material.iridescence_thickness, kNotNegative);
  value("ior", material.ior, kPositive);
  value("iridescence_ior", material.iridescence_ior, kPositive);
  value("anisotropy_rotation", material.anisotropy_rotation);
  value("opacity_cutoff", material.opacity_cutoff);
  value("attenuation_color", material.attenuation_color, kZeroToOne);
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

void Check::out_of_range(std::string_view name, double given, const Range& range) const {
  std::string allowed = "a finite number";
  if (range.low > kFinite.low) allowed += fmt::format(", {} {}", range.includes_low ? "at least" : "above", range.low);
  if (range.high < kFinite.high) allowed += fmt::format(" and at most {}", range.high);
  fail(fmt::format("{} is {:g}", name, given), "it must be " + allowed);
}

}  // namespace sfumato
