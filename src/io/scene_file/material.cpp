#include "io/scene_file/material.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <span>
#include <type_traits>

#include "io/scene_file/convert.hpp"
#include "io/scene_file/to_data.hpp"

namespace sfumato::scene_file {
namespace {

constexpr float kCheckerSquares = 8;

/// What the texels of a field's image stand for.
enum class Texels : std::uint8_t { kValues, kDirections };

template <class T>
struct Field {
  std::string_view key;
  Textured<T> Material::* member;
  Limits limits = kUnit;
  Texels texels = Texels::kValues;
  float image_factor = 1;  ///< What an image is multiplied by, unless its table has a `factor`.
};

constexpr std::array<Field<Color>, 4> kColors{{
    {"color", &Material::color},
    {"specular_color", &Material::specular_color, kNotNegative},
    {"emission", &Material::emission, kNotNegative},
    {"sheen", &Material::sheen},
}};

constexpr std::array<Field<float>, 13> kNumbers{{
    {"roughness", &Material::roughness},
    {"metallic", &Material::metallic},
    {"specular", &Material::specular},
    {"transmission", &Material::transmission},
    {"opacity", &Material::opacity},
    {"normal", &Material::normal, {}, Texels::kDirections},
    {"clearcoat", &Material::clearcoat},
    {"clearcoat_roughness", &Material::clearcoat_roughness},
    {"clearcoat_normal", &Material::clearcoat_normal, {}, Texels::kDirections},
    {"sheen_roughness", &Material::sheen_roughness},
    {"anisotropy", &Material::anisotropy, kUnit, Texels::kDirections},
    {"iridescence", &Material::iridescence},
    {"iridescence_thickness", &Material::iridescence_thickness, kNotNegative, Texels::kValues, 400},
}};

template <class T>
T uniform(float value) {
  if constexpr (std::is_same_v<T, Color>) {
    return {value, value, value};
  } else {
    return value;
  }
}

template <class T>
bool needs_image(const Field<T>& field) {
  return field.key.ends_with("normal");
}

void request_image(const Value& image, Texture& texture, Assets& assets) {
  if (!take_asset(image, texture)) assets.request(image, texture.bitmap);
}

/// How many times the bitmap repeats along each unit of U and V.
void set_repeats(Texture& texture, Float2 repeats) {
  texture.uv_transform = {Float3{repeats[0], 0, 0}, Float3{0, repeats[1], 0}};
}

template <class T>
std::shared_ptr<const Bitmap> make_checker(const Value& pair, const Limits& limits) {
  if (pair.kind != Value::Kind::kList || pair.items.size() != 2) {
    fail_as_not(pair, "a list of 2", "write the values of its two kinds of square, as in checker = [0.1, 0.9]");
  }
  std::array<T, 4> texels{};
  convert(pair.items[0], texels[0], limits);
  convert(pair.items[1], texels[1], limits);
  texels[2] = texels[1];
  texels[3] = texels[0];
  const auto bytes = std::as_bytes(std::span{texels});
  return std::make_shared<const Bitmap>(
      Bitmap{{2, 2}, std::is_same_v<T, float> ? 1 : 3, Precision::kFloat, {bytes.begin(), bytes.end()}});
}

template <class T>
void read_texture_table(const Value& value, const Field<T>& field, Textured<T>& into, Assets& assets) {
  Texture& texture = *into.texture;
  const std::string owner = fmt::format("this '{}'", field.key);
  const bool holds_values = field.texels == Texels::kValues;

  Table table{value};
  table.allow_one_of("file", "checker");
  const Value* file = table.find("file");
  const Value* checker = table.find_if(holds_values, "checker", owner);
  const Value* channel =
      table.find_if(holds_values && std::is_same_v<T, float> && checker == nullptr, "channel", owner);
  const Value* scale = table.find("scale");
  const Value* factor = table.find("factor");
  table.refuse_unknown_keys();

  Float2 repeats = checker != nullptr ? Float2{kCheckerSquares, kCheckerSquares} : Float2{1, 1};
  if (scale != nullptr) repeats = to_numbers<float, 2>(*scale, kPositive, Count::kOneForAll);
  if (checker != nullptr) {
    into.factor = uniform<T>(1);
    texture = {.bitmap = make_checker<T>(*checker, field.limits), .nearest = true};
    set_repeats(texture, {repeats[0] / 2, repeats[1] / 2});
  } else if (file != nullptr) {
    request_image(*file, texture, assets);
    if (scale != nullptr) set_repeats(texture, repeats);
  } else {
    fail(value.place, "a texture needs a 'file' or a 'checker'", R"(write { file = "oak.png" }, for example)");
  }
  if (channel != nullptr) texture.channel = static_cast<int>(to_choice(*channel, {"r", "g", "b", "a"}));
  read(factor, into.factor, field.limits);
}

template <class T>
void read_field(Table& table, const Field<T>& field, Material& material, Assets& assets) {
  const Value* value = table.find(field.key);
  if (value == nullptr) return;
  Textured<T>& into = material.*field.member;
  if (value->kind != Value::Kind::kTable && !names_a_file(*value)) {
    if (needs_image(field)) fail_as_not(*value, "an image", R"(write { file = "bumps.png", factor = 0.5 })");
    convert(*value, into.factor, field.limits);
    return;
  }

  into = {uniform<T>(field.image_factor), Texture{.srgb = std::is_same_v<T, Color>}};
  if (value->kind == Value::Kind::kTable) {
    read_texture_table(*value, field, into, assets);
  } else {
    request_image(*value, *into.texture, assets);
  }
}

template <class T>
Entry to_entry(const Field<T>& field, const Material& material) {
  const auto& [factor, texture] = material.*field.member;
  const std::string key{field.key};
  if (texture) return {key, Entry::Table{{{"file", Asset{*texture}}, {"factor", to_data(factor)}}}};
  return {key, needs_image(field) ? Entry::Data{} : to_data(factor)};
}

}  // namespace

bool names_a_file(const Value& value) {
  if (value.kind == Value::Kind::kAsset) return true;
  const std::string extension = std::filesystem::path{value.word}.extension().string();
  return extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0;
}

void read_material(const Value& value, Material& material, Assets& assets) {
  Table table{value};
  material.name = value.key;
  for (const auto& field : kColors) read_field(table, field, material, assets);
  for (const auto& field : kNumbers) read_field(table, field, material, assets);
  read(table.find("ior"), material.ior, kPositive);
  read(table.find("thin"), material.thin);
  read(table.find("attenuation_color"), material.attenuation_color, kUnit);
  read(table.find("attenuation_distance"), material.attenuation_distance, kPositive);
  read(table.find("emits_from_back"), material.emits_from_back);
  read(table.find("unlit"), material.unlit);
  read(table.find("opacity_cutoff"), material.opacity_cutoff, kUnit);
  read(table.find("anisotropy_rotation"), material.anisotropy_rotation);
  read(table.find("iridescence_ior"), material.iridescence_ior, kPositive);
  table.refuse_unknown_keys();
}

}  // namespace sfumato::scene_file

sfumato::Entries sfumato::keys_of(const Material& material) {
  using scene_file::to_data;
  const bool absorbs = std::isfinite(material.attenuation_distance);
  Entries entries{{"ior", to_data(material.ior)},
                  {"thin", material.thin},
                  {"attenuation_color", to_data(material.attenuation_color)},
                  {"attenuation_distance", absorbs ? to_data(material.attenuation_distance) : Entry::Data{}},
                  {"emits_from_back", material.emits_from_back},
                  {"unlit", material.unlit},
                  {"opacity_cutoff", to_data(material.opacity_cutoff)},
                  {"anisotropy_rotation", to_data(material.anisotropy_rotation)},
                  {"iridescence_ior", to_data(material.iridescence_ior)}};
  for (const auto& field : scene_file::kColors) entries.push_back(to_entry(field, material));
  for (const auto& field : scene_file::kNumbers) entries.push_back(to_entry(field, material));
  return entries;
}
