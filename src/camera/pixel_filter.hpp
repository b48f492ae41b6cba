#pragma once

#include <array>

#include "sfumato/settings.hpp"
#include "simd/lanes.hpp"

namespace sfumato {

/// Spreads samples about a pixel's centre in proportion to the filter, so that each belongs to one pixel and all
/// weigh the same (Ernst et al. 2006).
class PixelFilter {
 public:
  explicit PixelFilter(Filter filter = Filter::kBox);

  /// Samples an offset from the pixel's centre along one axis, in pixels.
  template <Lanes F>
  [[nodiscard]] F offset(F u) const {
    if (is_box_) return u - 0.5f;
    const F place = u * static_cast<float>(kSteps);
    const Uint<F> step = to_uint(place);
    return mix(gather(quantiles_.data(), step), gather(quantiles_.data(), step + 1U), place - floor(place));
  }

 private:
  static constexpr int kSteps = 256;
  bool is_box_;
  std::array<float, kSteps + 1> quantiles_{};
};

}  // namespace sfumato
