#pragma once

#include <optional>

namespace sfumato {

/// The first of these limits that is reached ends a render. There is always at least one.
struct Budget {
  std::optional<double> samples;  ///< Camera rays a pixel.
  std::optional<double> noise;
  std::optional<double> seconds;
  double least_samples = 2;  ///< The noise is not judged on fewer samples a pixel.
};

}  // namespace sfumato
