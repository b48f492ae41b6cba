#pragma once

#include <span>

#include "guiding/field.hpp"
#include "guiding/fit_distribution.hpp"

namespace sfumato {

/// Running sums of what scouts have found in each region, and the survey that follows from them.
class GuidingStatistics {
 public:
  /// `normals` has the mean of each region, and `roots` counts those of the light forest.
  GuidingStatistics(std::vector<Vec3<float>> normals, std::uint32_t roots);

  void add(const TrainingSamples& training);
  /// Sets all of `field` but its grid and voxels.
  void sum_up(GuidingField& field) const;
  /// Whether diffuse rays are noisy against all the light, or the forest often picks the wrong lights. `field` is
  /// summed up from findings that nothing steered.
  [[nodiscard]] bool promises_gain(const GuidingField& field) const;

 private:
  struct Account {
    // Sums over flights, each weighed by its throughput.
    DirectionalBins moments{};
    double flights = 0, light = 0, squared_light = 0;
    double unsteered = 0;  ///< What `squared_light` would be with no compass.
    // Sums over shadow rays.
    double aims = 0, direct_light = 0;
  };
  struct RootAccount {
    float aims = 0;
    float aimed = 0, arrived = 0;  ///< Sums of the square of light over the forest's guess.
  };

  [[nodiscard]] std::span<const RootAccount> roots_of(std::size_t cell) const {
    return std::span{root_accounts_}.subspan(cell * roots_, roots_);
  }
  void sum_up_flights(std::size_t cell, GuidingField& field) const;
  void sum_up_aims(std::size_t cell, GuidingField& field) const;

  std::vector<Vec3<float>> normals_;
  std::uint32_t roots_;
  std::vector<Account> accounts_;
  std::vector<RootAccount> root_accounts_;
};

}  // namespace sfumato
