// Spending rays only where they show: a first pass, a map, and more rays where the map says.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "render/exposure.hpp"
#include "render/recipe.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Runs the rounds of one picture.
class Rounds {
 public:
  /// `budget.seconds` counts from now. All references must outlive it.
  Rounds(Exposure& exposure, const Recipe& recipe, const Budget& budget, const Display& display,
         const std::function<bool(double)>& on_progress);

  /// The same number of samples in every pixel.
  void sample_evenly();
  /// An even pilot, then the rest where that showed the most error for its cost. The map is made only once: through a
  /// second one, a pixel's own luck would come back to it by way of its neighbours' counts, and bias it.
  void sample_by_error();
  /// One ray through the centre of each pixel, then the budget's samples in place of it wherever there is an edge.
  /// Returns the edge map, which is `mask` if that is given.
  std::vector<bool> sample_edges(std::optional<std::vector<bool>> mask, float threshold);

  [[nodiscard]] bool was_interrupted() const { return interrupted_; }

 private:
  /// Returns whether the round was whole.
  bool run(const Round& round);
  bool run_evenly(const Recipe& recipe, double samples);
  /// Even rounds, up to a share of the samples that are expected in all. Returns whether there is more to do.
  bool run_pilot();
  /// Whether the number of samples is known from the start.
  [[nodiscard]] bool is_sure() const { return !budget_.noise && !budget_.seconds; }
  /// The mean samples a pixel that the next round should end on, or none if the budget is spent.
  std::optional<double> next_goal();
  [[nodiscard]] double samples_so_far() const;

  Exposure& exposure_;
  const Recipe& recipe_;
  Budget budget_;
  Display display_;
  const std::function<bool(double)>& on_progress_;
  Clock::time_point start_ = Clock::now();
  double expected_samples_;  ///< A pixel, by the end.
  double progress_ = 0;
  bool has_picture_ = false;  ///< Until then, running out of time does not stop a round.
  bool interrupted_ = false;
};

}  // namespace sfumato
