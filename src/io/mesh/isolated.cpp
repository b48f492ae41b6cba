#include "io/mesh/isolated.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "io/descriptor.hpp"
#include "io/parse.hpp"
#include "sfumato/error.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

double address_space() {
  std::string pages;
  std::ifstream{"/proc/self/statm"} >> pages;
  return to_number<double>(pages).value_or(0x1p40) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void lower_limit(int resource, double value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, static_cast<rlim_t>(value));
  setrlimit(resource, &limit);
}

/// The handlers of signals are the parent's, and must not run here. A fault still ends a process that blocks its
/// signal.
void shed_signal_handlers() {
  std::signal(SIGABRT, SIG_DFL);
  std::signal(SIGALRM, SIG_DFL);
  sigset_t blocked;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGALRM);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
}

/// Writes the result's size, and then the result.
[[noreturn]] void be_the_child(const std::function<std::string()>& work, double most_bytes, double seconds,
                               const Descriptor& pipe) {
  shed_signal_handlers();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_DUMPABLE, 0);
  if (pipe.number() != STDERR_FILENO) close(STDERR_FILENO);
  lower_limit(RLIMIT_NOFILE, 0);
  lower_limit(RLIMIT_AS, most_bytes);
  lower_limit(RLIMIT_CPU, seconds);
  alarm(static_cast<unsigned>(30 * seconds));  // in case it waits for a lock that another thread held at the fork
  try {
    const std::string result = work();
    const auto size = std::bit_cast<std::array<char, 8>>(std::uint64_t{result.size()});
    _exit(pipe.write({size.data(), size.size()}) && pipe.write(result) ? 0 : 1);
  } catch (...) {
    _exit(1);
  }
}

std::optional<std::string> take_result(const Descriptor& pipe, double most_bytes) {
  constexpr int kMillisecondsPerPoll = 10;
  for (pollfd waiting{pipe.number(), POLLIN, 0}; poll(&waiting, 1, kMillisecondsPerPoll) <= 0;) check_stop();
  std::array<char, 8> size{};
  if (!pipe.read(size) || double(std::bit_cast<std::uint64_t>(size)) > most_bytes) return std::nullopt;
  std::string result(std::bit_cast<std::uint64_t>(size), '\0');
  if (!pipe.read(result)) return std::nullopt;
  return result;
}

void wait_for(pid_t child) {
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
}

Error cannot_start() {
  return Error{{.problem = "cannot start a process to read the model in: " + std::generic_category().message(errno),
                .remedy = "raise the limits on processes, open files and memory, or export the model as glTF"}};
}

}  // namespace

std::optional<std::string> run_isolated(const std::function<std::string()>& work, const Ration& ration) {
  const double most_bytes = address_space() + ration.bytes;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannot_start();
  Descriptor from_child{ends[0]};
  Descriptor to_parent{ends[1]};
  const pid_t child = fork();
  if (child < 0) throw cannot_start();
  if (child == 0) {
    from_child.close();
    be_the_child(work, most_bytes, ration.seconds, to_parent);
  }
  to_parent.close();
  try {
    std::optional<std::string> result = take_result(from_child, ration.bytes);
    from_child.close();
    wait_for(child);
    return result;
  } catch (...) {
    kill(child, SIGKILL);
    wait_for(child);
    throw;
  }
}

}  // namespace sfumato
