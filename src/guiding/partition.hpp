#pragma once

#include <span>
#include <vector>

#include "guiding/spatial_grid.hpp"
#include "guiding/training_samples.hpp"

namespace sfumato {

/// Centres a grid on the median of the positions, and fits it to their typical distance from there. `positions` must
/// not be empty.
VoxelGrid fit_grid(std::span<const PositionSample> positions);

struct Partition {
  VoxelGrid grid;
  std::vector<std::uint16_t> cell_of_voxel;
  std::vector<Vec3<float>> normals;  ///< The mean normal of each cell.
};

/// Cuts space into about `cells` boxes, which the paths of these `positions` visit about equally often.
Partition partition(std::span<const PositionSample> positions, std::uint32_t cells);

}  // namespace sfumato
