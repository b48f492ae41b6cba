// Path guiding: what training paths have learned about a scene's light. It changes how rays are drawn, and never what
// they add up to.
#pragma once

#include <vector>

#include "guiding/directional_distribution.hpp"

namespace sfumato {

template <class F>
struct GuidingCell {
  F guided_fraction;     ///< Of the diffuse rays, those that follow the cell's directional distribution.
  F incident_rms;        ///< The RMS radiance that a diffuse ray of unit weight brings back.
  F incident_deviation;  ///< Its standard deviation, which is the noise that a pixel here has anyway.
  F unused{};            ///< Four words are fetched at once.
};

/// Cell 0 is all the space that no training path has seen.
struct GuidingField {
  VoxelGrid grid;
  std::vector<std::uint16_t> cell_of_voxel;
  std::vector<GuidingCell<float>> cells;
  std::vector<directional::Table> distributions;

  /// For each cell and each root of the light BVH: its true light over the BVH's estimate, which ignores shadows
  /// (Vévoda et al. 2018). Empty if there is no choice of lights.
  std::vector<float> light_factors;
  std::uint32_t factors_per_cell = 0;  ///< A multiple of 4.
};

}  // namespace sfumato
