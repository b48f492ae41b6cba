#pragma once

#include <cstdint>

namespace sfumato {

/// Where the labels of a whole picture go, laid out as the passes of these names are. Null for those not wanted.
struct AovBuffers {
  float* depth = nullptr;
  float* distance = nullptr;
  float* normal = nullptr;
  float* albedo = nullptr;
  std::uint32_t* id = nullptr;
  float* flow = nullptr;
  float* motion = nullptr;
};

}  // namespace sfumato
