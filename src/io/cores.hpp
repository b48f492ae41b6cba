#pragma once

#include <filesystem>
#include <optional>

namespace sfumato {

/// The cores' worth of time that Linux's control groups allow this process, rounded up, if they set a limit. `root` is
/// the folder that holds `proc` and `sys`.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// The threads to use by default: those of the calling arena, which follows CPU affinity, within any quota. Older
/// releases of oneTBB know nothing of quotas.
int usable_cores();

}  // namespace sfumato
