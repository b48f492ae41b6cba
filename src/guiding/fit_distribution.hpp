#pragma once

#include "guiding/directional_distribution.hpp"

namespace sfumato {

using DirectionalBins = std::array<float, directional::kBins>;

struct FittedDistribution {
  directional::Table table{};
  float share = 0;  ///< Of the rays. 0 if the cosine does well enough.
};

/// For surfaces about `normal`, given the integral of the square of light times cosine over each bin, at any scale.
///
/// The variance is least if rays follow the root of that (Rath et al. 2020). The compass takes only what the cosine
/// leaves short of it (Karlík et al. 2019).
FittedDistribution fit_distribution(const DirectionalBins& moments, const Vec3<float>& normal);

}  // namespace sfumato
