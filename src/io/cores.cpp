#include "io/cores.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

#include "io/parse.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

std::string first_line(const fs::path& file) {
  std::ifstream stream{file};
  std::string line;
  std::getline(stream, line);
  return line;
}

/// Version 2 has both numbers in one file. "max" and -1 stand for no limit.
std::optional<int> quota_of_group(const fs::path& group) {
  const std::string text = first_line(group / "cpu.max") + " " + first_line(group / "cpu.cfs_quota_us") + " " +
                           first_line(group / "cpu.cfs_period_us");
  std::string_view rest = text;
  const double quota = to_number<double>(take_word(rest)).value_or(0);
  const double period = to_number<double>(take_word(rest)).value_or(0);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min(std::ceil(quota / period), 1e6));
}

}  // namespace

std::optional<int> cpu_quota(const fs::path& root) {
  std::optional<int> least;
  std::ifstream groups{root / "proc/self/cgroup"};
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const fs::path mount = root / (controllers.empty() ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
    // A limit on any group above holds too; and a container may see its own group as the top one.
    for (fs::path group = fs::path{path}.relative_path();; group = group.parent_path()) {
      if (const std::optional<int> quota = quota_of_group(mount / group))
        least = std::min(*quota, least.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return least;
}

int usable_cores() {
  const int cores = tbb::this_task_arena::max_concurrency();
  return std::min(cores, cpu_quota().value_or(cores));
}

}  // namespace sfumato
