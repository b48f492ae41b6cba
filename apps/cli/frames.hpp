#pragma once

#include <vector>

#include "cli/output/outputs.hpp"
#include "commands.hpp"
#include "progress.hpp"
#include "run_statistics.hpp"

namespace sfumato::cli {

/// Renders and saves the scene's picture, or those of its frames that are not finished and current. Once interrupted,
/// it saves the picture so far, over no finished one, and throws Interrupted.
/// `stopwatch` has run since before the scene was loaded.
RunStatistics render_frames(const Scene& scene, const std::vector<Output>& outputs, const OutputGuard& guard,
                            const RenderRequest& request, const Stopwatch& stopwatch);

}  // namespace sfumato::cli
