#pragma once

#include <span>

#include "guiding/field.hpp"
#include "guiding/fit_distribution.hpp"
#include "guiding/training_samples.hpp"

namespace sfumato {

/// Running sums of what scouts have found in each region, and the survey that follows from them.
class GuidingStatistics {
 public:
  /// `normals` has the mean of each region, and `roots` counts those of the light forest.
  GuidingStatistics(std::vector<Vec3<float>> normals, std::uint32_t roots);

  void add(const TrainingSamples& training);
  /// Sets all of `field` but its grid and voxels.
  void fit(GuidingField& field) const;
  /// Whether diffuse rays are noisy against all the light, or the forest often picks the wrong lights. `field` is
  /// summed up from findings that nothing steered.
  [[nodiscard]] bool promises_gain(const GuidingField& field) const;

 private:
  struct CellSums {
    // Sums over flights, each weighed by its throughput.
    DirectionalBins moments{};
    double weight_sum = 0, light = 0, squared_light = 0;
    double unguided_squares = 0;  ///< What `squared_light` would be with no compass.
    // Sums over shadow rays.
    double shadow_rays = 0, direct_light = 0;
  };
  struct RootSums {
    float shadow_rays = 0;
    float unshadowed = 0, arrived = 0;  ///< Sums of the square of light over the forest's guess.
  };

  [[nodiscard]] std::span<const RootSums> roots_of(std::size_t cell) const {
    return std::span{root_sums_}.subspan(cell * roots_, roots_);
  }
  void fit_directions(std::size_t cell, GuidingField& field) const;
  void fit_light_factors(std::size_t cell, GuidingField& field) const;

  std::vector<Vec3<float>> normals_;
  std::uint32_t roots_;
  std::vector<CellSums> cells_;
  std::vector<RootSums> root_sums_;
};

}  // namespace sfumato
