// Cooperative cancellation of the work that comes before there is a picture: loading, posing and building.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>

#include "sfumato/error.hpp"

namespace sfumato {

/// When to give the work up.
struct StopCondition {
  CarryOn carry_on{};
  std::optional<double> seconds{};  ///< The time limit, to which limits::kGraceSeconds are added.
  double seconds_spent = 0;         ///< The part of the limit that was used before this work.
  std::filesystem::path file{};     ///< Named in the error.
};

/// Runs `work`, in which check_stop() obeys `condition`: on this thread, and in all tasks of its present oneTBB arena.
/// Other arenas, and so other renders, are not affected. Throws Interrupted if `carry_on` stopped the work, and Error
/// if the time limit did.
///
/// oneTBB ends the siblings of a task that throws, and their parallel loops then return early with no exception. So
/// call check_stop() after a nested loop, before what it computed is used or kept.
void run_stoppable(const StopCondition& condition, const std::function<void()>& work);

/// Throws Interrupted if the work is to stop, or if an exception in another task has cancelled this one: the caller of
/// the loops then gets that first exception. Does nothing outside run_stoppable().
void check_stop();

inline constexpr unsigned kStepsPerStopCheck = 1024;

/// A cheap check_stop() for loops of very short steps: only one call in kStepsPerStopCheck checks.
inline void check_stop_in_loop() {
  static thread_local unsigned steps = 0;
  if (++steps % kStepsPerStopCheck == 0) check_stop();
}

/// The state of one run_stoppable().
class StopToken {
 public:
  explicit StopToken(StopCondition condition) : condition_(std::move(condition)) {}

  /// The token that check_stop() obeys on this thread; never null. Pass it to a library that calls back from threads
  /// of its own, or through which no exception may pass, and call check_stop() when that library returns.
  static StopToken* current();

  /// Whether the work is to stop. Thread-safe. Once it is true, it stays so.
  bool stop_requested();

 private:
  friend void run_stoppable(const StopCondition&, const std::function<void()>&);
  enum class State : unsigned char { kRunning, kInterrupted, kOutOfTime, kOver };

  StopCondition condition_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<State> state_ = State::kRunning;
};

}  // namespace sfumato
