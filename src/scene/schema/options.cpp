// Describes the schema's rows to the command line, Python and the reference pages.
#include "sfumato/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scene/schema/tables.hpp"
#include "util/suggest.hpp"

namespace sfumato {
namespace {

template <class T>
constexpr OptionType kTypeOf = Named<T>                      ? OptionType::kChoice
                               : std::is_integral_v<T>       ? OptionType::kInteger
                               : std::is_floating_point_v<T> ? OptionType::kNumber
                                                             : OptionType::kNumbers;
// clang-format off
template <> constexpr OptionType kTypeOf<bool> = OptionType::kFlag;
template <> constexpr OptionType kTypeOf<Size> = OptionType::kPair;
template <> constexpr OptionType kTypeOf<Color> = OptionType::kColor;
template <> constexpr OptionType kTypeOf<Double3> = OptionType::kVector;
template <> constexpr OptionType kTypeOf<std::string> = OptionType::kName;
template <> constexpr OptionType kTypeOf<std::filesystem::path> = OptionType::kPath;
template <> constexpr OptionType kTypeOf<std::vector<Key>> = OptionType::kKeyframes;
template <> constexpr OptionType kTypeOf<std::shared_ptr<const Bitmap>> = OptionType::kImage;
template <> constexpr OptionType kTypeOf<std::shared_ptr<const Model>> = OptionType::kModel;
template <class T> constexpr OptionType kTypeOf<std::array<T, 2>> = OptionType::kPair;
template <class E> constexpr OptionType kTypeOf<std::set<E>> = OptionType::kChoices;
// clang-format on

/// Fills in what follows from a member's type and its initial value.
template <class T>
void describe_member(Option& option, const T& initial) {
  option.type = kTypeOf<T>;
  if constexpr (Named<T>) {
    option.choices = choices_of(initial);
    option.default_value = option.choices[static_cast<std::size_t>(initial)];
  } else if constexpr (kTypeOf<T> == OptionType::kChoices) {
    option.choices = choices_of(typename T::value_type{});
  } else if constexpr (std::is_same_v<T, bool>) {
    option.default_value = option.group.empty() ? fmt::to_string(initial) : initial ? "on" : "off";
  } else if constexpr (std::is_arithmetic_v<T> || requires { std::tuple_size<T>::value; }) {
    option.default_value = fmt::format("{}", initial);
  }
}

template <class T>
void describe_member(Option& option, const std::optional<T>& /*initial*/) {
  describe_member(option, T{});
  option.default_value = "";
}

template <class T>
void describe_member(Option& option, const Textured<T>& initial) {
  describe_member(option, initial.factor);
  option.takes_texture = true;
}

Option option_of(const schema::Row& row) {
  const schema::Traits& traits = row.traits;
  return {.name = std::string{row.key()},
          .table = std::string{traits.table},
          .group = std::string{traits.group},
          .form = std::string{traits.form},
          .limits = row.limits,
          .help = std::string{row.help},
          .excludes = std::string{traits.excludes},
          .only_for = std::string{traits.only_for},
          .at_load = traits.at_load,
          .repeats = traits.repeats};
}

template <class... Struct>
std::vector<Option> describe_tables() {
  std::vector<Option> all;
  const auto add = [&]<class Owner, class T>(const schema::Field<Owner, T>& field) {
    Option& option = all.emplace_back(option_of(field));
    describe_member(option, schema::defaults<Owner>().*field.member);
    if (field.traits.texels == schema::Texels::kNormals) option.type = OptionType::kImage;
    if (!field.traits.default_words.empty() || option.type == OptionType::kImage) {
      option.default_value = field.traits.default_words;
    }
  };
  (schema::for_each_field<Struct>(add), ...);
  return all;
}

}  // namespace

const std::vector<Option>& options() {
  static const std::vector<Option> all = [] {
    const std::vector<Option> keys = describe_tables<Settings, Camera, schema::InputOptions>();
    std::vector<Option> grouped;
    for (const char* group : schema::kOptionGroups) {
      std::ranges::copy_if(keys, std::back_inserter(grouped), [&](const Option& key) { return key.group == group; });
    }
    return grouped;
  }();
  return all;
}

std::map<std::string, std::vector<Option>> keys_by_part() {
  return {{"Settings", describe_tables<Settings>()},
          {"Camera", describe_tables<Camera, Placement>()},
          {"Environment", describe_tables<Environment>()},
          {"Material", describe_tables<Material>()},
          {"Object", describe_tables<schema::GeometryKeys, Object, Placement>()},
          {"Light", describe_tables<Lamp, Placement>()},
          {"Placement", describe_tables<Placement>()}};
}

const Option* find_option(std::string_view name) {
  const auto found = std::ranges::find(options(), name, &Option::name);
  return found == options().end() ? nullptr : &*found;
}

std::string flag_of(const Option& option) {
  std::string flag = "--" + option.name;
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string suggest_flag(const std::string& flag, const std::vector<std::string>& known) {
  return suggest_name(flag, known);
}

}  // namespace sfumato
