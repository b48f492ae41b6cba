#pragma once

#include <atomic>

#include "util/stop.hpp"

namespace sfumato::test {

/// The steps that `work` takes in loops that call check_stop_in_loop(), to within kStepsPerStopCheck.
inline double steps_of(const std::function<void()>& work) {
  std::atomic<int> checks = 0;
  run_stoppable({[&] { return ++checks > 0; }}, work);
  return static_cast<double>(checks) * kStepsPerStopCheck;
}

}  // namespace sfumato::test
