#include "io/gltf/accessor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "util/stop.hpp"

namespace sfumato::gltf {
namespace {

/// Calls `action` with a value of the C++ type that `component` stands for.
template <class Action>
auto with_type(Component component, Action action) {
  if (component == Component::kByte) return action(std::int8_t{});
  if (component == Component::kUnsignedByte) return action(std::uint8_t{});
  if (component == Component::kShort) return action(std::int16_t{});
  if (component == Component::kUnsignedShort) return action(std::uint16_t{});
  if (component == Component::kUnsignedInt) return action(std::uint32_t{});
  return action(float{});
}

Component component_of(const Json& type) {
  const std::size_t code = type.whole();
  if (code < 5120 || code > 5126 || code == 5124) type.fail(fmt::format("is {}, which is no type of glTF's", code));
  return static_cast<Component>(code);
}

/// The accessor `layout`, bound to the bytes that its `json` points to with `bufferView` and `byteOffset`.
Accessor in_view(Document& document, Accessor layout) {
  const Json view = layout.json["bufferView"].in("bufferViews");
  const std::string_view bytes = document.view_bytes(view);
  const std::size_t size = layout.element_size();
  const std::size_t stride = view["byteStride"].whole(0);
  if (stride != 0 && (stride < size || stride > 256)) {
    view["byteStride"].fail(fmt::format("is {}, which does not suit elements of {} bytes", stride, size));
  }
  layout.stride = std::max(stride, size);

  const std::size_t offset = layout.json["byteOffset"].whole(0);
  const std::size_t length = layout.count == 0 ? 0 : (layout.count - 1) * layout.stride + size;
  if (offset + length > bytes.size()) {
    layout.json.fail(fmt::format("needs {} bytes for its {} elements, and bufferViews[{}] has {}", offset + length,
                                 layout.count, view.position(), bytes.size()));
  }
  layout.bytes = bytes.substr(offset, length);
  return layout;
}

/// The accessor `layout`, bound to tightly packed storage of its own.
Accessor owning(Accessor layout, std::string elements) {
  layout.stride = layout.element_size();
  layout.count = elements.size() / layout.stride;
  layout.storage = std::make_shared<const std::string>(std::move(elements));
  layout.bytes = *layout.storage;
  return layout;
}

void copy_element(const Accessor& from, std::size_t row, std::string& to, std::size_t to_row) {
  const std::size_t size = from.element_size();
  std::memcpy(&to[to_row * size], &from.bytes[row * from.stride], size);
}

void substitute(Document& document, const Json& sparse, const Accessor& layout, std::string& elements) {
  const std::size_t count = sparse["count"].whole();
  if (count > layout.count) sparse.fail(fmt::format("replaces {} elements of {}", count, layout.count));
  const Json indices = sparse["indices"];
  const std::vector<std::uint32_t> rows =
      in_view(document, {.json = indices, .component = component_of(indices["componentType"]), .count = count})
          .integers(1);
  const Accessor values = in_view(
      document, {.json = sparse["values"], .component = layout.component, .width = layout.width, .count = count});
  for (std::size_t i = 0; i < count; ++i) {
    if (rows[i] >= layout.count) indices.fail(fmt::format("replaces element {} of {}", rows[i], layout.count));
    copy_element(values, i, elements, rows[i]);
  }
}

void require_width(const Accessor& accessor, std::size_t width) {
  if (accessor.width == width) return;
  accessor.json.fail(fmt::format("has elements of {} numbers, and is used where {} are needed", accessor.width, width));
}

/// Calls `visit(row, column, value)` for every component, in its stored type.
template <class Visit>
void for_each_component(const Accessor& accessor, std::size_t width, Visit visit) {
  with_type(accessor.component, [&](auto value) {
    for (std::size_t row = 0; row < accessor.count; ++row) {
      check_stop_in_loop();
      for (std::size_t column = 0; column < width; ++column) {
        std::memcpy(&value, &accessor.bytes[row * accessor.stride + column * sizeof value], sizeof value);
        visit(row, column, value);
      }
    }
  });
}

template <class Stored>
float to_float(Stored value, const Accessor& accessor, NotFinite policy) {
  const auto number = static_cast<float>(value);
  if constexpr (std::is_integral_v<Stored>) {
    constexpr auto kOne = static_cast<float>(std::numeric_limits<Stored>::max());
    return accessor.normalized ? std::max(number / kOne, -1.f) : number;
  }
  if (std::isfinite(number)) return number;
  if (policy == NotFinite::kRefuse) accessor.json.fail("holds a number that is NaN or infinite");
  return 0;
}

}  // namespace

std::size_t width_of(const Json& type) {
  constexpr std::array<std::pair<std::string_view, std::size_t>, 5> kWidths{
      {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}};
  for (const auto& [name, width] : kWidths) {
    if (name == type.text()) return width;
  }
  type.fail(fmt::format("is '{}', and must be SCALAR, VEC2, VEC3, VEC4 or MAT4", type.text()));
}

std::size_t Accessor::element_size() const {
  return width * with_type(component, [](auto value) { return sizeof value; });
}

Accessor Accessor::select(std::span<const std::uint32_t> rows) const {
  std::string elements(rows.size() * element_size(), '\0');
  for (std::size_t i = 0; i < rows.size(); ++i) copy_element(*this, rows[i], elements, i);
  return owning(*this, std::move(elements));
}

template <std::size_t N>
std::vector<std::array<float, N>> Accessor::vectors(NotFinite policy) const {
  require_width(*this, N);
  std::vector<std::array<float, N>> result(count);
  for_each_component(*this, N, [&](std::size_t row, std::size_t column, auto value) {
    result[row][column] = to_float(value, *this, policy);
  });
  return result;
}
template std::vector<std::array<float, 2>> Accessor::vectors<2>(NotFinite) const;
template std::vector<std::array<float, 3>> Accessor::vectors<3>(NotFinite) const;
template std::vector<std::array<float, 4>> Accessor::vectors<4>(NotFinite) const;

std::vector<float> Accessor::floats(std::size_t expected_width) const {
  require_width(*this, expected_width);
  std::vector<float> result(count * width);
  for_each_component(*this, width, [&](std::size_t row, std::size_t column, auto value) {
    result[row * width + column] = to_float(value, *this, NotFinite::kRefuse);
  });
  return result;
}

std::vector<std::uint32_t> Accessor::integers(std::size_t expected_width) const {
  require_width(*this, expected_width);
  std::vector<std::uint32_t> result(count * width);
  for_each_component(*this, width, [&](std::size_t row, std::size_t column, auto value) {
    const double number = value;  // some exporters store joints as floats
    if (std::isnan(number) || number < 0 || number >= 0x1p32) {
      json.fail(fmt::format("holds {}, which is not an index", number));
    }
    result[row * width + column] = static_cast<std::uint32_t>(number);
  });
  return result;
}

Accessor open_accessor(Document& document, const Json& index) {
  const Json json = index.in("accessors");
  Accessor accessor{.json = json,
                    .component = component_of(json["componentType"]),
                    .normalized = json["normalized"].is_true(),
                    .width = width_of(json["type"]),
                    .count = json["count"].whole()};
  const bool stored{json["bufferView"]};
  if (stored) accessor = in_view(document, accessor);
  if (stored && !json["sparse"]) return accessor;

  std::string elements(accessor.count * accessor.element_size(), '\0');
  for (std::size_t row = 0; stored && row < accessor.count; ++row) copy_element(accessor, row, elements, row);
  if (json["sparse"]) substitute(document, json["sparse"], accessor, elements);
  return owning(accessor, std::move(elements));
}

}  // namespace sfumato::gltf
