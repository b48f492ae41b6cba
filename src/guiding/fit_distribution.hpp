#pragma once

#include "guiding/directional_distribution.hpp"

namespace sfumato {

using DirectionalBins = std::array<float, directional::kBins>;

struct FittedDistribution {
  directional::Table table{};
  float guided_fraction = 0;  ///< The fraction of rays to guide; 0 if the cosine does well enough.
};

/// Fits a distribution for surfaces that face about along `normal`. `moments` holds the integral of the square of
/// radiance times cosine over each bin, at any scale.
///
/// The variance is least if rays follow the root of that (Rath et al. 2020). The table takes only what the cosine
/// leaves short of it (Karlík et al. 2019).
FittedDistribution fit_distribution(const DirectionalBins& moments, const Vec3<float>& normal);

}  // namespace sfumato
