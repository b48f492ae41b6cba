#pragma once

#include <span>

#include "trace/survey.hpp"

namespace sfumato {

struct Partition {
  VoxelGrid grid;
  std::vector<std::uint16_t> region_of_voxel;
  std::vector<Vec3<float>> normals;  ///< The mean of each region.
};

/// Cuts space into about `regions` boxes, which the paths of these `landings` visit about equally often.
Partition partition(std::span<const Landing<float>> landings, std::uint32_t regions);

}  // namespace sfumato
