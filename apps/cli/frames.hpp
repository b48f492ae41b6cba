#pragma once

#include <vector>

#include "commands.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "tally.hpp"

namespace sfumato::cli {

/// Renders and saves the scene's picture, or those of its frames that are not finished and current. Once interrupted,
/// it saves the picture so far, over no finished one, and throws Interrupted.
/// `job` has run since before the scene was loaded.
Tally render_frames(const Scene& scene, const std::vector<Output>& outputs, const OutputGuard& guard,
                    const RenderRequest& request, const Stopwatch& job);

}  // namespace sfumato::cli
