// What the policy (scheduler.hpp) asks of the mechanism (exposure.hpp).
#pragma once

#include <cstdint>
#include <vector>

namespace sfumato {

enum class Purpose : std::uint32_t {  // NOLINT(performance-enum-size): Manner is stored, and must have no padding
  kPicture,
  kPilot,    ///< Also measures what each pixel costs.
  kCentres,  ///< Rays go through the centres of their pixels.
  kEdges,    ///< A pixel that has only one ray drops it, and starts its pattern again.
};

/// How a round's samples are traced. Checkpoints hold its bytes, so new fields go last.
struct RoundParameters {
  Purpose purpose = Purpose::kPicture;
  std::uint32_t training_paths = 0;  ///< The paths that the survey which steers them may take.
};

struct RayCount {
  std::uint64_t camera = 0;
  std::uint64_t all = 0;
};

struct Round {
  RoundParameters parameters{};
  std::vector<std::uint32_t> counts{};  ///< The samples that each pixel is still to get.
};

}  // namespace sfumato
