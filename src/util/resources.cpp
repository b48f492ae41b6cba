#include "util/resources.hpp"

#include <sys/resource.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

namespace sfumato {
namespace {

namespace fs = std::filesystem;

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// The number at this place among a file's words. A limit of "max" or -1 is none.
std::optional<double> number_in(const fs::path& file, int place = 0) {
  std::ifstream stream{file};
  stream.imbue(std::locale::classic());
  double number = 0;
  for (int i = 0; i <= place; ++i) stream >> number;
  return stream && number > 0 ? std::optional{number} : std::nullopt;
}

/// The number after a key, in a file with lines such as "MemAvailable: 1024 kB".
std::optional<double> bytes_after(const std::string& label, const fs::path& file) {
  std::ifstream stream{file};
  for (std::string word; stream >> word;) {
    if (word == label && stream >> word) return 1024 * std::stod(word);
  }
  return std::nullopt;
}

/// A limit on any group above holds too; and a container may see its own group as the top one.
std::vector<fs::path> control_groups(const std::string& controller, const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream groups{root / "proc/self/cgroup"};
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    const fs::path mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller);
    for (fs::path group = fs::path{path}.relative_path();; group = group.parent_path()) {
      folders.push_back(mount / group);
      if (group.empty()) break;
    }
  }
  return folders;
}

double soft_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? double(limit.rlim_cur) : kUnlimited;
}

}  // namespace

std::optional<int> cpu_quota(const fs::path& root) {
  double least = kUnlimited;
  const auto lower_to = [&](std::optional<double> quota, std::optional<double> period) {
    if (quota && period) least = std::min({least, std::ceil(*quota / *period), 1e6});
  };
  for (const fs::path& group : control_groups("cpu", root)) {
    lower_to(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1));                  // version 2
    lower_to(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us"));  // version 1
  }
  return least < kUnlimited ? std::optional{static_cast<int>(least)} : std::nullopt;
}

int usable_cores() {
  const int cores = tbb::this_task_arena::max_concurrency();
  return std::min(cores, cpu_quota().value_or(cores));
}

double spare_memory(const fs::path& root) {
  const auto taken = [&](const char* label) { return bytes_after(label, root / "proc/self/status").value_or(0); };
  const auto machine = [&](const char* label) { return bytes_after(label, root / "proc/meminfo"); };
  double spare = std::min({machine("MemAvailable:").value_or(kUnlimited) + machine("SwapFree:").value_or(0),
                           soft_limit(RLIMIT_AS) - taken("VmSize:"), soft_limit(RLIMIT_DATA) - taken("VmData:"),
                           soft_limit(RLIMIT_RSS) - taken("RssAnon:")});
  for (const fs::path& group : control_groups("memory", root)) {
    for (const char* cap : {"memory.max", "memory.limit_in_bytes"}) {
      spare = std::min(spare, number_in(group / cap).value_or(kUnlimited) - taken("RssAnon:"));
    }
  }
  return std::max(spare, 0.0);
}

}  // namespace sfumato
