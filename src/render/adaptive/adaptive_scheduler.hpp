// Spending rays only where they show: a first pass, a map, and more rays where the map says.
#pragma once

#include <optional>
#include <vector>

#include "render/integrator_settings.hpp"
#include "render/scheduler/film_accumulator.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

/// What the policy remembers under one budget; another starts from a new Plan. Checkpoints hold its bytes, so new
/// fields go last.
struct Plan {
  double expected_samples = 0;  ///< A pixel, by the end.
  std::uint32_t training_paths = 0;
  std::uint32_t edge_rounds = 0;
  std::uint64_t counted_training_paths = 0;  ///< `training_paths`, once their rays are among the exposure's.
  double samples_at_training = 0;            ///< `expected_samples`, when `training_paths` was set.

  [[nodiscard]] TrainingBudget training() const { return {training_paths, static_cast<float>(samples_at_training)}; }
};

/// The policy: says what the next round of one picture should be.
///
/// That follows from the exposure, `plan` and `error_map` alone, so a render can stop and go on anywhere. The film may
/// come from under another budget, whose last round was cut short.
class AdaptiveScheduler {
 public:
  struct Options {
    Adaptive adaptive = Adaptive::kAuto;
    Budget budget{};
    Display display{};
    bool is_progressive = true;  ///< Otherwise each round is a whole pattern of its own.
    float edge_threshold = 0;
    std::vector<bool> mask{};  ///< The edge map, if one is given.
  };

  /// `accumulator` must outlive it.
  AdaptiveScheduler(FilmAccumulator& accumulator, const Options& options);

  /// None once the budget is spent. `seconds` have gone on the rounds so far.
  std::optional<Round> next(double seconds);

  [[nodiscard]] const Budget& budget() const { return options_.budget; }
  [[nodiscard]] double samples_so_far() const;
  /// Of any one pixel.
  [[nodiscard]] std::uint32_t fewest_samples() const;
  /// The map of Adaptive::kEdges, once it is made.
  [[nodiscard]] std::vector<bool> edges() const { return {error_map.begin(), error_map.end()}; }

  Plan plan;
  std::vector<float> error_map;  ///< Of each pixel: the error map, or 1 at edges. Empty until it is made.

 private:
  /// The same number of samples in every pixel.
  std::optional<Round> next_even(double seconds);
  /// An even pilot, then the rest where that showed the most error for its cost. The map is made only once: through a
  /// second one, a pixel's own luck would come back to it by way of its neighbours' counts, and bias it.
  std::optional<Round> next_by_error(double seconds);
  /// One ray through the centre of each pixel, then the budget's samples in place of it wherever there is an edge.
  std::optional<Round> next_at_edges();

  /// Sends more scouts if the render has turned out to be much longer than those before were meant for.
  void plan_training(double expected_samples);
  /// A round that brings every pixel up to `samples`, or part of the way. None if all are there.
  [[nodiscard]] std::optional<Round> fill_toward(double samples, Purpose purpose) const;
  [[nodiscard]] Round round_of(Purpose purpose, std::vector<std::uint32_t> counts) const;
  /// Whether the number of samples is known from the start.
  [[nodiscard]] bool is_sure() const { return !budget().noise && !budget().seconds; }
  /// The mean samples a pixel that the next round should end on, or none if the budget is spent.
  std::optional<double> next_goal(double seconds);

  FilmAccumulator& accumulator_;
  Options options_;
};

}  // namespace sfumato
