#pragma once

#include <cstdint>

namespace sfumato {

/// The arbitrary output variables (AOVs) of a whole picture, laid out as the passes of these names are. Those that are
/// not wanted are null.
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
