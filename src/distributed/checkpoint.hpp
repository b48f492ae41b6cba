// The checkpoint file. docs/long-renders.md gives its format, which every later release must read.
#pragma once

#include <filesystem>

#include "distributed/fingerprint.hpp"
#include "render/adaptive/adaptive_scheduler.hpp"

namespace sfumato {

/// What turns a film into the picture that the user sees. The studio may have chosen it.
struct Presentation {
  float exposure = std::numeric_limits<float>::quiet_NaN();  ///< Stops. NaN in a file that lacks this record.
  std::uint32_t has_background = 0;
  Color background{};
  std::uint32_t padding = 0;
};

/// All that is needed to go on with a picture.
struct Progress {
  FilmAccumulator& accumulator;
  AdaptiveScheduler& scheduler;
  Round round{};       ///< What is left of the current round; no counts if there is none.
  double seconds = 0;  ///< The time spent on rounds so far.
  Presentation presentation{};
  bool has_other_light = false;  ///< Whether the film is of another revision than this release's.
};

/// Where the `sharp` pass of a render that saves to `file` is saved.
std::filesystem::path sharp_checkpoint(std::filesystem::path file);

void write_checkpoint(const std::filesystem::path& file, const Fingerprint& job, const Progress& progress);

/// Fills `progress`, which is that of a new picture, from the file if there is one. Returns the file to save to from
/// now on. Throws Error if it is damaged, is of another job, or could not be written again.
///
/// A file of another revision (see revision.hpp) is never written. If it meets the budget, `progress` is its finished
/// picture and the result is empty. If not, the render starts afresh, with a checkpoint beside it.
std::filesystem::path resume(const std::filesystem::path& file, const Fingerprint& job, Progress& progress,
                             const WarningHandler& warn);

}  // namespace sfumato
