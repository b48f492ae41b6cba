// What the machine, and any container, allows this process. `root` is the folder that holds `proc` and `sys`.
#pragma once

#include <filesystem>
#include <optional>

namespace sfumato {

/// The cores' worth of time that Linux's control groups allow, rounded up, if they set a limit.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// The threads to use by default: those of the calling arena, which follows CPU affinity, within any quota. Older
/// releases of oneTBB know nothing of quotas.
int usable_cores();

/// The bytes that can still be taken: under `ulimit`, under any control group's cap, and of the memory and swap.
double spare_memory(const std::filesystem::path& root = "/");

}  // namespace sfumato
