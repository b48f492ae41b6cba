// What a row of the schema says about a member of a public struct, and how the rows are visited.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "scene/schema/ranges.hpp"

namespace sfumato::schema {

/// A short form in which a list of numbers may be given.
enum class ShortForm : std::uint8_t {
  kNone,
  kOneForAll,     ///< One number stands for each of them.
  kEndOnly,       ///< One number is the end of an interval that starts at 0.
  kLastOptional,  ///< The last number is 0 if it is left out.
  kSideName,      ///< A word such as "front" stands for an azimuth and an elevation.
};

/// What the texels of a material's image stand for. Normals can be given only as an image.
enum class Texels : std::uint8_t { kValues, kDirections, kNormals };

/// The columns that few rows need.
struct Traits {
  std::string_view key{};            ///< The scene file's key, if it is not the member's name.
  std::string_view form{};           ///< How --help shows the value, such as "WxH".
  std::string_view default_words{};  ///< Describes the default, where the member's initial value does not.
  ShortForm short_form = ShortForm::kNone;
  std::string_view separators = ",";  ///< Any of these may part the numbers within one word.
  std::string_view excludes{};        ///< A key that contradicts this one.
  std::string_view only_for{};        ///< The kinds of light or object that have this key, if not all do.
  /// Wider limits for scenes made in C++ and for models, whose exporters write colours above 1, for example.
  std::optional<Limits> limits_in_code{};
  Texels texels = Texels::kValues;
  float image_factor = 1;    ///< Multiplies an image that is given without a `factor`.
  bool at_load = false;      ///< See Option::at_load.
  bool repeats = false;      ///< See Option::repeats.
  std::string_view group{};  ///< Set by option_group().
  std::string_view table{};  ///< Set by option_group().
};

struct Row {
  std::string_view name{};  ///< The member's name. Stored fingerprints depend on it.
  Limits limits{};          ///< The range of each number in the value.
  std::string_view help{};
  Traits traits{};

  [[nodiscard]] constexpr std::string_view key() const { return traits.key.empty() ? name : traits.key; }

  /// `kind` is such as "sphere". Every key applies while the kind is unknown, which an empty one stands for.
  [[nodiscard]] constexpr bool applies_to(std::string_view kind) const {
    return traits.only_for.empty() || traits.only_for.find(kind) != std::string_view::npos;
  }
};

/// A member that users set by a key.
template <class Struct, class T>
struct Field : Row {
  T Struct::* member;
};

/// A member with no key of its own, which is only hashed and pickled.
template <class Struct, class T>
struct Unkeyed {
  T Struct::* member;
  std::string_view name;
};
template <class Struct, class T>
Unkeyed(T Struct::*, const char*) -> Unkeyed<Struct, T>;

template <class Struct, class T>
constexpr auto field(T Struct::* member, std::string_view name, Limits limits, std::string_view help,
                     Traits traits = {}) {
  return Field<Struct, T>{{name, limits, help, traits}, member};
}

/// Makes fields into options, which are listed under the heading `group` and are keys of the scene file's `table`.
constexpr auto option_group(std::string_view group, std::string_view table, auto... fields) {
  ((fields.traits.group = group, fields.traits.table = table), ...);
  return std::tuple{fields...};
}

/// A struct's table: a tuple with a Field or an Unkeyed for each member. tables.hpp has the specialisations.
template <class Struct>
inline constexpr std::tuple<> kTable{};

/// Converts to any member's type, so that the compiler can count the members of an aggregate.
struct AnyMember {
  template <class T>
  operator T() const;
};

template <class Struct, class... Members>
constexpr std::size_t count_members() {
  if constexpr (requires { Struct{Members{}..., AnyMember{}}; }) return count_members<Struct, Members..., AnyMember>();
  return sizeof...(Members);
}

template <class Struct>
void for_each_row(auto visit) {
  static_assert(std::tuple_size_v<decltype(kTable<Struct>)> == count_members<Struct>(),
                "each member of this struct needs one row in src/scene/schema/tables.hpp");
  std::apply([&](const auto&... row) { (visit(row), ...); }, kTable<Struct>);
}

template <class Struct>
void for_each_field(auto visit) {
  for_each_row<Struct>([&]<class AnyRow>(const AnyRow& row) {
    if constexpr (std::is_base_of_v<Row, AnyRow>) visit(row);
  });
}

template <class Struct>
const Struct& defaults() {
  static const Struct initial{};
  return initial;
}

}  // namespace sfumato::schema
