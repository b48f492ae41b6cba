#pragma once

#include <optional>

#include "sfumato/render.hpp"

namespace sfumato::cli {

/// A warning if the picture shows nothing, or has pixels that are not numbers. A PNG would show both as black.
std::optional<Diagnostic> inspect(const Frame& frame);

}  // namespace sfumato::cli
