#include "util/stop.hpp"

#include <fmt/format.h>
#include <tbb/task_group.h>
#include <tbb/task_scheduler_observer.h>

#include <memory>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "sfumato/error.hpp"
#include "sfumato/limits.hpp"

namespace sfumato {
namespace {

/// This thread's token. Ownership is shared, because a worker that is idle when the work ends keeps its token.
thread_local std::shared_ptr<StopToken> thread_token;

/// Gives a token to each thread of the present arena, before that thread runs a task.
class TokenObserver final : public tbb::task_scheduler_observer {
 public:
  explicit TokenObserver(std::shared_ptr<StopToken> token) : token_(std::move(token)) {
#ifdef __SANITIZE_ADDRESS__
    // An idle worker keeps oneTBB's record of the last observer, in memory that the leak checker cannot see.
    const __lsan::ScopedDisabler not_a_leak;
#endif
    observe(true);
  }
  ~TokenObserver() override { observe(false); }

  void on_scheduler_entry(bool /*is_worker*/) override { thread_token = token_; }
  void on_scheduler_exit(bool /*is_worker*/) override { thread_token.reset(); }

 private:
  std::shared_ptr<StopToken> token_;
};

Error out_of_time(const StopCondition& condition) {
  return Error{{{condition.file},
                fmt::format("the time ran out before there was a picture: the scene was not loaded and built after the "
                            "{:g} s allowed and {:g} s more",
                            *condition.seconds, limits::kGraceSeconds),
                "raise --time, use --samples or --noise in its place, or simplify the model"}};
}

}  // namespace

StopToken* StopToken::current() {
  static StopToken never{{}};
  return thread_token ? thread_token.get() : &never;
}

bool StopToken::stop_requested() {
  if (state_ == State::kRunning) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
    if (condition_.carry_on && !condition_.carry_on()) {
      state_ = State::kInterrupted;
    } else if (condition_.seconds &&
               condition_.seconds_spent + taken.count() > *condition_.seconds + limits::kGraceSeconds) {
      state_ = State::kOutOfTime;
    }
  }
  return state_ == State::kInterrupted || state_ == State::kOutOfTime;
}

void check_stop() {
  if (thread_token && (thread_token->stop_requested() || tbb::is_current_task_group_canceling())) throw Interrupted{};
}

void run_stoppable(const StopCondition& condition, const std::function<void()>& work) {
  const auto token = std::make_shared<StopToken>(condition);
  std::shared_ptr<StopToken> outer = std::exchange(thread_token, token);
  const TokenObserver observer{token};
  const auto finish = [&] {
    thread_token = std::move(outer);
    return token->state_.exchange(StopToken::State::kOver);
  };
  try {
    work();
  } catch (...) {
    if (finish() == StopToken::State::kOutOfTime) throw out_of_time(condition);
    throw;
  }
  finish();
}

}  // namespace sfumato
