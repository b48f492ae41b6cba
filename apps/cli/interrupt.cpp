#include "interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "failure.hpp"

namespace sfumato::cli {
namespace {

std::atomic<bool> interrupted = false;

void on_interrupt(int /*signal*/) {
  if (interrupted.exchange(true)) std::_Exit(kInterrupted);
}

}  // namespace

void catch_interrupts() { std::signal(SIGINT, on_interrupt); }

bool is_interrupted() { return interrupted; }

void stop_if_interrupted() {
  if (interrupted) throw Interrupted{};
}

}  // namespace sfumato::cli
