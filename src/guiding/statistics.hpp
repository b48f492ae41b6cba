#pragma once

#include <span>

#include "guiding/field.hpp"
#include "guiding/fit_distribution.hpp"
#include "guiding/training_samples.hpp"

namespace sfumato {

/// Running sums of the training samples in each spatial cell, and the guiding field that is fitted to them.
class GuidingStatistics {
 public:
  /// `normals` has the mean normal of each cell, and `roots` is the number of roots of the light BVH.
  GuidingStatistics(std::vector<Vec3<float>> normals, std::uint32_t roots);

  void add(const TrainingSamples& training);
  /// Sets all of `field` but its grid and voxels.
  void fit(GuidingField& field) const;
  /// Whether guiding will repay its cost: diffuse rays are noisy against all the light, or the light BVH often picks
  /// the wrong lights. `field` must have been fitted to samples that were not guided.
  [[nodiscard]] bool promises_gain(const GuidingField& field) const;

 private:
  struct CellSums {
    // Sums over radiance samples, each weighted by its path's throughput.
    DirectionalBins moments{};
    double weight_sum = 0, light = 0, squared_light = 0;
    double unguided_squares = 0;  ///< What `squared_light` would be with no guiding.
    // Sums over shadow rays.
    double shadow_rays = 0, direct_light = 0;
  };
  struct RootSums {
    float shadow_rays = 0;
    float unshadowed = 0, arrived = 0;  ///< Sums of the square of light over the light BVH's estimate.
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
