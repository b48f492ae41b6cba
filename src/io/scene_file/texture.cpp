// The values of a material that may be textures.
#include <fmt/format.h>

#include <span>
#include <type_traits>

#include "io/scene_file/convert.hpp"
#include "io/scene_file/read_part.hpp"

namespace sfumato::scene_file {
namespace {

constexpr float kCheckerSquares = 8;
constexpr Row kRepeats{.limits = kPositive, .traits = {.short_form = schema::ShortForm::kOneForAll}};

template <class T>
T uniform(float value) {
  if constexpr (std::is_same_v<T, Color>) {
    return {value, value, value};
  } else {
    return value;
  }
}

void request_image(const Value& image, Texture& texture, Assets& assets) {
  if (!take_asset(image, texture)) assets.request(image, texture.bitmap);
}

/// Sets how many times the bitmap repeats along each unit of U and V.
void set_repeats(Texture& texture, Float2 repeats) {
  texture.uv_transform = {Float3{repeats[0], 0, 0}, Float3{0, repeats[1], 0}};
}

template <class T>
std::shared_ptr<const Bitmap> make_checker(const Value& pair, const Row& row) {
  if (pair.kind != Value::Kind::kList || pair.items.size() != 2) {
    fail_as_not(pair, "a list of 2", "write the values of its two kinds of square, as in checker = [0.1, 0.9]");
  }
  std::array<T, 4> texels{};
  convert(pair.items[0], texels[0], row);
  convert(pair.items[1], texels[1], row);
  texels[2] = texels[1];
  texels[3] = texels[0];
  const auto bytes = std::as_bytes(std::span{texels});
  return std::make_shared<const Bitmap>(
      Bitmap{{2, 2}, std::is_same_v<T, float> ? 1 : 3, Precision::kFloat, {bytes.begin(), bytes.end()}});
}

template <class T>
void read_texture_table(const Value& value, Textured<T>& into, const Row& row, Assets& assets) {
  Texture& texture = *into.texture;
  const std::string owner = fmt::format("this '{}'", row.key());
  const bool holds_values = row.traits.texels == schema::Texels::kValues;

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
  read(scale, repeats, kRepeats);
  if (checker != nullptr) {
    into.factor = uniform<T>(1);
    texture = {.bitmap = make_checker<T>(*checker, row), .nearest = true};
    set_repeats(texture, {repeats[0] / 2, repeats[1] / 2});
  } else if (file != nullptr) {
    request_image(*file, texture, assets);
    if (scale != nullptr) set_repeats(texture, repeats);
  } else {
    fail(value.place, "a texture needs a 'file' or a 'checker'", R"(write { file = "oak.png" }, for example)");
  }
  if (channel != nullptr) texture.channel = static_cast<int>(to_choice(*channel, {"r", "g", "b", "a"}));
  read(factor, into.factor, row);
}

}  // namespace

template <class T>
void read_textured(const Value& value, Textured<T>& into, const Row& row, Assets& assets) {
  if (value.kind != Value::Kind::kTable && !names_a_file(value)) {
    if (row.traits.texels == schema::Texels::kNormals) {
      fail_as_not(value, "an image", R"(write { file = "bumps.png", factor = 0.5 })");
    }
    return convert(value, into.factor, row);
  }
  into = {uniform<T>(row.traits.image_factor), Texture{.srgb = std::is_same_v<T, Color>}};
  if (value.kind == Value::Kind::kTable) return read_texture_table(value, into, row, assets);
  request_image(value, *into.texture, assets);
}

template void read_textured(const Value&, Textured<float>&, const Row&, Assets&);
template void read_textured(const Value&, Textured<Color>&, const Row&, Assets&);

}  // namespace sfumato::scene_file
