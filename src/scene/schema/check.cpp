#include "scene/schema/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scene/schema/rules.hpp"
#include "util/suggest.hpp"

namespace sfumato {
namespace {

/// Names and choices have no range, so nothing is done for them.
template <class T>
void check_member(const Check& check, std::string_view name, const T& member, const Limits& limits) {
  if constexpr (std::is_arithmetic_v<T> || requires { std::tuple_size<T>::value; }) {
    check.value(name, member, limits);
  } else if constexpr (std::is_same_v<T, Size>) {
    check.value(name, std::array{member.width, member.height}, limits);
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const Bitmap>>) {
    if (member) check.bitmap(name, member.get());
  } else if constexpr (std::is_same_v<T, std::vector<Key>>) {
    for (const Key& key : member) check.fields(key);
  } else if constexpr (requires { member.has_value(); }) {
    if (member) check_member(check, name, *member, limits);
  } else if constexpr (requires { member.texture; }) {
    check.value(name, member.factor, limits);
    if (!member.texture) return;
    const Texture& texture = *member.texture;
    check.bitmap(name, texture.bitmap.get());
    check.index("a texture's channel", texture.channel, 4);
    check.index("a texture's uv_set", texture.uv_set, 2);
    check.value("a texture's gain or bias", Float2{texture.gain, texture.bias});
    check.value("a texture's uv_transform", texture.uv_transform);
  }
}

}  // namespace

template <class Struct>
void Check::fields(const Struct& part) const {
  schema::for_each_field<Struct>([&]<class T>(const schema::Field<Struct, T>& field) {
    if constexpr (std::is_floating_point_v<T>) {  // a default may be infinite
      if (part.*field.member == schema::defaults<Struct>().*field.member) return;
    }
    check_member(*this, field.name, part.*field.member, field.traits.limits_in_code.value_or(field.limits));
  });
  if (const auto fault = schema::first_fault(part)) fail(fault->problem, fault->remedy);
}

template void Check::fields(const Settings&) const;
template void Check::fields(const Camera&) const;
template void Check::fields(const Environment&) const;
template void Check::fields(const Placement&) const;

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
  value("color times strength", std::ranges::max(color) * strength, kNotNegative);
}

void Check::lamp(const Lamp& lamp) const {
  fields(lamp);
  light(lamp.color, lamp.strength);
}

void Check::material(const Material& material) const {
  fields(material);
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
