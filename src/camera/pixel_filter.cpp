#include "camera/pixel_filter.hpp"

#include <algorithm>
#include <vector>

namespace sfumato {
namespace {

constexpr float kRadius = 1.5f;  // pixels

float weight(Filter filter, float x) {
  if (filter == Filter::kGaussian) return exp(-2 * x * x);  // a deviation of half a pixel
  const float angle = kPi * x / kRadius;
  return 0.35875f + 0.48829f * cos(angle) + 0.14128f * cos(2 * angle) + 0.01168f * cos(3 * angle);
}

}  // namespace

PixelFilter::PixelFilter(Filter filter) : is_box_(filter == Filter::kBox) {
  constexpr int kSlices = 2048;
  constexpr float kSlice = 2 * kRadius / kSlices;
  std::vector<double> below{0};
  for (int i = 0; i < kSlices; ++i) below.push_back(below.back() + weight(filter, (i + 0.5f) * kSlice - kRadius));

  // The outermost steps are spread evenly, so they stop short of tails that hold almost nothing.
  for (int step = 0; step <= kSteps; ++step) {
    const double wanted = below.back() * std::clamp<double>(step, 0.1, kSteps - 0.1) / kSteps;
    const auto after = std::ranges::upper_bound(below, wanted);
    const double slices = static_cast<double>(after - below.begin()) - (*after - wanted) / (*after - after[-1]);
    quantiles_[step] = static_cast<float>(slices) * kSlice - kRadius;
  }
}

}  // namespace sfumato
