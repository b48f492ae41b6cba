#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

namespace sfumato::cli {
namespace {

constexpr int kBarWidth = 30;
constexpr double kSecondsBetweenDraws = 0.1;
constexpr double kSecondsBeforeEstimate = 0.5;
constexpr const char* kEraseToEnd = "\x1b[K";

std::string time_left(double elapsed, double done) {
  if (elapsed < kSecondsBeforeEstimate || done <= 0 || done >= 1) return "";
  const long seconds = std::lround(std::ceil(elapsed * (1 - done) / done));
  if (seconds < 60) return fmt::format("  {} s left", seconds);
  if (seconds < 3600) return fmt::format("  {} min {} s left", seconds / 60, seconds % 60);
  return fmt::format("  {} h {} min left", seconds / 3600, seconds / 60 % 60);
}

}  // namespace

ProgressBar::ProgressBar(bool quiet) : is_wanted_(!quiet && isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double done, std::string_view note) {
  const double now = stopwatch_.seconds();
  if (!is_wanted_ || (is_drawn_ && now < drawn_at_ + kSecondsBetweenDraws && done < 1)) return;
  done = std::clamp(done, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(done * kBarWidth), '=');
  fmt::print(stderr, "\r[{:{}}] {:3}%{}{}{}", filled, kBarWidth, static_cast<int>(100 * done), note,
             time_left(now, done), kEraseToEnd);
  is_drawn_ = true;
  drawn_at_ = now;
}

void ProgressBar::erase() {
  if (is_drawn_) std::fprintf(stderr, "\r%s", kEraseToEnd);
  is_drawn_ = false;
}

}  // namespace sfumato::cli
