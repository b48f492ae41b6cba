// The checkpoint file. docs/long-renders.md gives its format, which every later release must read.
#pragma once

#include <filesystem>

#include "render/fingerprint.hpp"
#include "render/rounds.hpp"

namespace sfumato {

/// All that is needed to go on with a picture.
struct Progress {
  Exposure& exposure;
  Rounds& rounds;
  Round round{};       ///< What is left of the one in hand; no counts if there is none.
  double seconds = 0;  ///< Spent on rounds.
};

/// Where the `sharp` pass of a render that saves to `file` is saved.
std::filesystem::path sharp_checkpoint(std::filesystem::path file);

void write_checkpoint(const std::filesystem::path& file, const Fingerprint& job, const Progress& progress);

/// Fills `progress`, which is that of a new picture, from the file if there is one. Throws Error if it is damaged, is
/// of another job, or could not be written again.
void resume(const std::filesystem::path& file, const Fingerprint& job, Progress& progress);

}  // namespace sfumato
