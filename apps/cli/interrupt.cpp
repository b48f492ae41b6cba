#include "interrupt.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "common/failure.hpp"

namespace sfumato::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// Signals this close together count as one: timeout(1) signals a process and then its group, and launchers repeat.
constexpr std::chrono::milliseconds kRepeatWindow{100};

std::atomic<bool> interrupted = false;
std::atomic<Clock::time_point> first_signal{};

void on_signal(int /*signal*/) {
  interrupted = true;
  const Clock::time_point now = Clock::now();
  Clock::time_point first{};
  if (!first_signal.compare_exchange_strong(first, now) && now - first > kRepeatWindow) std::_Exit(kInterrupted);
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) std::signal(signal, on_signal);
}

void interrupt() { interrupted = true; }

bool is_interrupted() { return interrupted; }

void stop_if_interrupted() {
  if (interrupted) throw Interrupted{};
}

}  // namespace sfumato::cli
