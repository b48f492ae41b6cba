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

/// The 64-bit XXH3 hash.
std::uint64_t digest_of(std::string_view bytes);

/// Digests of a render job. They go by contents, so files may be moved or copied. Checkpoints hold these bytes.
struct Fingerprint {
  std::uint64_t settings = 0;  ///< All but the budget, the threads, the shard and the range of frames.
  std::uint64_t assets = 0;    ///< Models, textures, the environment map and the mask.
  std::uint64_t scene = 0;     ///< Camera, lights, objects and materials.
  std::uint64_t budget = 0;    ///< Samples, noise and time.
  std::int64_t frame = 0;
  std::array<int, 2> shard{0, 1};
  Revisions revisions{};
  std::uint64_t given = 0;  ///< Settings, assets and scene before the studio is added. 0 in a file that lacks it.
};

/// The fingerprint of frame 0. A member at its default does not count, so a release may add one and keep old digests.
Fingerprint fingerprint_of(const Scene& given, const ResolvedScene& resolved_scene, bool denoises);

/// Says how the job of `one` differs from that of `other`, if it does. A job may change its budget and its revisions.
std::optional<std::string> job_difference(const Fingerprint& one, const Fingerprint& other);

/// Says why the samples of two runs of one job must not be mixed, if they must not.
std::optional<std::string> light_difference(const Fingerprint& one, const Fingerprint& other);

/// The job_difference() if there is one, and otherwise the light_difference().
std::optional<std::string> difference_between(const Fingerprint& one, const Fingerprint& other);

/// Changes with anything that changes the finished frame. The studio's revision counts only through what it added.
std::uint64_t frame_digest(const Fingerprint& print);

}  // namespace sfumato
