// Runs the rounds of one picture: here or over a communicator, from the start or from a checkpoint.
#pragma once

#include <chrono>
#include <functional>

#include "distributed/checkpoint.hpp"
#include "render/adaptive/adaptive_scheduler.hpp"
#include "sfumato/render.hpp"

namespace sfumato {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

struct RenderSession {
  LongRender how{};
  Fingerprint job{};  ///< Needed only with a checkpoint or a communicator.
  std::function<bool(double)> on_progress{};
  WarningHandler on_warning{};

  /// Whether the picture is made in another process.
  [[nodiscard]] bool only_helps() const { return how.communicator != nullptr && how.communicator->rank() != 0; }
};

/// Traces the rounds that the scheduler asks for into the accumulator. Returns false if `on_progress` stopped it, in
/// any process.
bool run_rounds(Progress& progress, const RenderSession& session, Statistics& statistics);

}  // namespace sfumato
