#pragma once

#include <optional>
#include <string_view>

namespace sfumato::gltf {

struct JsonFault {
  std::string_view place;  ///< A view into the text; empty at its end.
  std::string_view problem;
};

/// Where a text first breaks the grammar of JSON (RFC 8259). simdjson tells only that it does.
std::optional<JsonFault> first_fault(std::string_view text);

}  // namespace sfumato::gltf
