// The EXR that a shard saves: its picture, the denoising features, and a label that identifies its job.
#pragma once

#include <filesystem>

#include "distributed/fingerprint.hpp"
#include "film/film.hpp"
#include "sfumato/render.hpp"

namespace sfumato {

/// What a shard's Frame holds for merge(), which does the denoising and lays the picture over its background.
struct ShardData {
  Fingerprint job{};
  std::optional<Color> background{};
  bool wants_denoising = false;
  std::vector<DenoisingFeatures> features{};  ///< Each pixel's mean; empty unless `wants_denoising`.
};

ShardData shard_data_of(const Film& film, const Fingerprint& job, const Settings& settings);

void write_shard(const std::filesystem::path& file, const Frame& frame);

/// A frame with all but its pixels, samples and denoising features. Throws Error if the file is not a shard's.
Frame read_shard_label(const std::filesystem::path& file);

Frame read_shard(const std::filesystem::path& file);

}  // namespace sfumato
