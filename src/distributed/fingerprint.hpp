// Tells whether two processes, or two runs, render the same picture.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "distributed/revision.hpp"
#include "scene/resolved_scene.hpp"

namespace sfumato {

/// XXH3, of 64 bits.
std::uint64_t digest_of(std::string_view bytes);

/// It goes by contents, so files may be moved or copied. Checkpoints hold its bytes.
struct Fingerprint {
  std::uint64_t settings = 0;  ///< But for the budget, the threads, the shard and the range of frames.
  std::uint64_t assets = 0;    ///< Models, textures, the sky and the mask.
  std::uint64_t scene = 0;     ///< Camera, lights, objects and materials.
  std::uint64_t budget = 0;
  std::int64_t frame = 0;
  std::array<int, 2> shard{0, 1};
  Revisions revisions{};
  std::uint64_t given = 0;  ///< Settings, assets and scene before the studio is added. 0 in a file that lacks it.
};

/// Of frame 0. A field that has its default value does not count, so a release may add one and keep old fingerprints.
Fingerprint fingerprint_of(const Scene& given, const ResolvedScene& resolved_scene, bool denoises);

/// In words, how `one` is of another job than `other`, if it is. A job may change its budget and its revisions.
std::optional<std::string> job_difference(const Fingerprint& one, const Fingerprint& other);

/// In words, why the samples of two runs of one job must not be mixed, if they must not.
std::optional<std::string> light_difference(const Fingerprint& one, const Fingerprint& other);

/// The first of those two that there is.
std::optional<std::string> difference_between(const Fingerprint& one, const Fingerprint& other);

/// Changes with anything that changes the finished frame. The studio's revision counts only through what it added.
std::uint64_t frame_digest(const Fingerprint& print);

}  // namespace sfumato
