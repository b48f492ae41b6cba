#pragma once

#include <chrono>
#include <string_view>

namespace sfumato::cli {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// One line on standard error that redraws itself. It draws nothing unless that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(bool quiet);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// `done` runs from 0 to 1.
  void show(double done, std::string_view note);

  /// Makes way for a message. The next show() draws the bar again.
  void erase();

 private:
  bool is_wanted_;
  bool is_drawn_ = false;
  double drawn_at_ = 0;
  Stopwatch stopwatch_;
};

}  // namespace sfumato::cli
