#include "sandbox.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <fstream>

namespace sfumato {
namespace {

/// The limit on the clock, over that on processor time. It ends a process that waits for ever.
constexpr double kMostSlowdown = 30;

double address_space() {
  std::uint64_t pages = 0;
  const bool is_known = static_cast<bool>(std::ifstream{"/proc/self/statm"} >> pages);
  return (is_known ? static_cast<double>(pages) : 0x1p40) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void lower_limit(int resource, double value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, static_cast<rlim_t>(value));
  setrlimit(resource, &limit);
}

/// All other signals stay blocked, as the parent left them. A fault still ends a process that blocks its signal.
void end_after(double seconds) {
  std::signal(SIGALRM, SIG_DFL);
  sigset_t alarm_only;
  sigemptyset(&alarm_only);
  sigaddset(&alarm_only, SIGALRM);
  sigprocmask(SIG_UNBLOCK, &alarm_only, nullptr);
  alarm(static_cast<unsigned>(seconds));
}

void confine(double bytes, double seconds) {
  prctl(PR_SET_DUMPABLE, 0);
  lower_limit(RLIMIT_AS, address_space() + bytes);
  lower_limit(RLIMIT_CPU, seconds);
  lower_limit(RLIMIT_NOFILE, 0);
  close(STDOUT_FILENO);
  close(STDERR_FILENO);
  end_after(kMostSlowdown * seconds);
}

}  // namespace

int serve_in_sandbox(const char* most_bytes, const char* most_seconds,
                     const std::function<std::string(std::string_view)>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    std::uint64_t size = 0;
    if (std::fread(&size, sizeof size, 1, stdin) != 1) return 1;
    std::string input(size, '\0');
    if (std::fread(input.data(), 1, size, stdin) != size) return 1;
    confine(std::stod(most_bytes), std::stod(most_seconds));

    const std::string answer = work(input);
    size = answer.size();
    std::FILE* socket = fdopen(STDIN_FILENO, "w");
    const bool is_sent = socket != nullptr && std::fwrite(&size, sizeof size, 1, socket) == 1 &&
                         std::fwrite(answer.data(), 1, size, socket) == size && std::fclose(socket) == 0;
    return is_sent ? 0 : 1;
  } catch (...) {
    return 1;
  }
}

}  // namespace sfumato
