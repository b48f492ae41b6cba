// Renders one picture of a compiled scene: traces it, resolves the film and denoises it. A frame has one picture, and a
// second if it has a `sharp` pass.
#pragma once

#include <algorithm>

#include "film/denoise.hpp"
#include "render/render_loop.hpp"

namespace sfumato {

/// Adds the time that each stage of a frame takes to its statistics.
class Stopwatch {
 public:
  explicit Stopwatch(Statistics& statistics) : statistics_(statistics) {}

  /// Credits `stage` with the time since the last call.
  void finish(const char* stage) {
    auto& stages = statistics_.seconds;
    auto entry = std::ranges::find_if(stages, [&](const auto& timed) { return timed.first == stage; });
    if (entry == stages.end()) entry = stages.emplace(entry, stage, 0);
    entry->second += seconds_since(lap_);
    lap_ = Clock::now();
  }
  [[nodiscard]] double total() const { return seconds_since(start_); }

 private:
  Statistics& statistics_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lap_ = start_;
};

/// All that one picture is rendered from.
struct PictureInputs {
  const Scene& scene;     ///< The resolved scene, for its settings.
  const SceneView& view;  ///< The same scene, compiled for this picture.
  const Isa& isa;
  const Monitor& monitor;
  Denoiser* denoiser;  ///< Null if the picture is not to be denoised.
  IntegratorSettings integrator;
  RenderSession session;
  /// The picture takes up the frame's progress, and its time budget, from `start` to `start + fraction`.
  double start = 0, fraction = 1;
};

/// Throws Error if the film, the passes and the denoiser would not fit in the memory that is left.
void require_room_for_picture(const Scene& scene, bool denoises);

/// Fills the picture of `frame`, whose display must be set. Returns whether the picture is provisional: the denoiser
/// failed, or it came from a checkpoint of another revision.
[[nodiscard]] bool render_picture(const PictureInputs& picture, Stopwatch& stopwatch, Frame& frame);

}  // namespace sfumato
