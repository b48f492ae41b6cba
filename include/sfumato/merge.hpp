#pragma once

#include <filesystem>
#include <vector>

#include "sfumato/render.hpp"

namespace sfumato {

struct MergeOptions {
  bool denoise = true;  ///< If the parts' job asked for it.
  WarningHandler on_warning = print_warning;
};

/// Averages the EXR files that renders with Settings::shard saved, in any order, and then denoises. Throws Error for a
/// part that is doubled, unfinished or of another job; warns of those that are missing, and of what that costs.
Frame merge(const std::vector<std::filesystem::path>& parts, const MergeOptions& options = {});

}  // namespace sfumato
