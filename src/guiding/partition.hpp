#pragma once

#include <span>

#include "guiding/field.hpp"

namespace sfumato {

struct Partition {
  VoxelGrid grid;
  std::vector<std::uint16_t> cell_of_voxel;
  std::vector<Vec3<float>> normals;  ///< The mean of each region.
};

/// Cuts space into about `cells` boxes, which the paths of these `positions` visit about equally often.
Partition partition(std::span<const PositionSample<float>> positions, std::uint32_t cells);

}  // namespace sfumato
