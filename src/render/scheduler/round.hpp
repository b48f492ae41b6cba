// A round is what the AdaptiveScheduler asks the FilmAccumulator to trace: a number of samples for each pixel.
#pragma once

#include <cstdint>
#include <vector>

namespace sfumato {

enum class Purpose : std::uint32_t {  // NOLINT(performance-enum-size): checkpoints store it, with no padding
  kPicture,
  kPilot,    ///< Also measures what each pixel costs.
  kCentres,  ///< Rays go through the centres of their pixels.
  kEdges,    ///< A pixel that has only one ray drops it, and starts its sequence again.
};

/// With the scene and the seed, it fixes what guiding and the radiance cache learn.
struct TrainingBudget {
  std::uint32_t paths = 0;      ///< 0 for no training.
  float samples_per_pixel = 0;  ///< What the picture was expected to get, when training was planned.

  bool operator==(const TrainingBudget&) const = default;
};

/// How a round's samples are traced. Checkpoints hold its bytes, so new fields go last.
struct RoundParameters {
  Purpose purpose = Purpose::kPicture;
  TrainingBudget training{};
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
