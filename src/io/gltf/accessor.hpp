#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/document.hpp"
#include "io/gltf/json.hpp"

namespace sfumato::gltf {

/// A component's type, numbered as glTF's `componentType`.
enum class Component : std::uint16_t {
  kByte = 5120,
  kUnsignedByte = 5121,
  kShort = 5122,
  kUnsignedShort = 5123,
  kUnsignedInt = 5125,
  kFloat = 5126,
};

/// What to do with NaN and infinity. Exporters leave them in the shading attributes of collapsed triangles.
enum class NotFinite : std::uint8_t { kRefuse, kZero };

/// A typed array whose elements are known to lie within its bytes.
struct Accessor {
  Json json;  ///< Where its faults are reported.
  Component component = Component::kFloat;
  bool normalized = false;  ///< Whether integers stand for [0, 1] or [-1, 1].
  std::size_t width = 1;    ///< Components in each element.
  std::size_t count = 0;
  std::size_t stride = 0;
  std::string_view bytes{};
  std::shared_ptr<const std::string> storage{};  ///< Owns `bytes`, where the document does not.

  [[nodiscard]] std::size_t element_size() const;
  /// A copy with only the elements `rows`, in that order. Each row is below `count`.
  [[nodiscard]] Accessor select(std::span<const std::uint32_t> rows) const;

  // Each of these throws unless the elements have the width that is asked for.
  template <std::size_t N>
  [[nodiscard]] std::vector<std::array<float, N>> vectors(NotFinite policy = NotFinite::kRefuse) const;
  [[nodiscard]] std::vector<float> floats(std::size_t expected_width) const;
  [[nodiscard]] std::vector<std::uint32_t> integers(std::size_t expected_width) const;
};

/// The components in each element of an accessor of this `type`.
std::size_t width_of(const Json& type);

/// The entry of `accessors` that `index` refers to, with any sparse values put in. require_room() must have
/// counted it.
Accessor open_accessor(Document& document, const Json& index);

}  // namespace sfumato::gltf
