// Adaptive sampling: a first pass, a map of errors or edges, and more samples where the map asks for them.
#pragma once

#include <optional>
#include <vector>

#include "render/scheduler/budget.hpp"
#include "render/scheduler/film_accumulator.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

/// What the scheduler remembers under one budget. Another budget starts from a new Plan. Checkpoints hold its bytes, so
/// new fields go last.
struct Plan {
  double expected_samples = 0;  ///< The mean samples a pixel at the end of the render.
  std::uint32_t training_paths = 0;
  std::uint32_t edge_rounds = 0;
  std::uint64_t counted_training_paths = 0;  ///< `training_paths`, once the accumulator has counted their rays.
  double samples_at_training = 0;            ///< `expected_samples`, when `training_paths` was set.

  [[nodiscard]] TrainingBudget training() const { return {training_paths, static_cast<float>(samples_at_training)}; }
};

/// The adaptive scheduler decides how many samples each pixel gets in the next round.
///
/// That follows from the film, `plan` and `error_map` alone, so a render can stop and resume anywhere. The film may
/// come from another budget, whose last round was cut short.
class AdaptiveScheduler {
 public:
  struct Options {
    Adaptive adaptive = Adaptive::kAuto;
    Budget budget{};
    Display display{};
    bool is_progressive = true;  ///< Whether the sampler can continue a pixel's sequence.
    float edge_threshold = 0;
    std::vector<bool> mask{};  ///< The edge map, if one is given.
  };

  /// `accumulator` must outlive it.
  AdaptiveScheduler(FilmAccumulator& accumulator, const Options& options);

  /// The next round, or none once the budget is spent. The rounds so far have taken `seconds`.
  std::optional<Round> next(double seconds);

  [[nodiscard]] const Budget& budget() const { return options_.budget; }
  [[nodiscard]] double samples_so_far() const;
  /// The smallest sample count of any pixel.
  [[nodiscard]] std::uint32_t fewest_samples() const;
  /// The map of Adaptive::kEdges, once it is made.
  [[nodiscard]] std::vector<bool> edges() const { return {error_map.begin(), error_map.end()}; }

  Plan plan;
  std::vector<float> error_map;  ///< Each pixel's error, or 1 at edges. Empty until it is made.

 private:
  /// The same number of samples in every pixel.
  std::optional<Round> next_even(double seconds);
  /// An even pilot, then the rest where that showed the most error for its cost. The map is made only once: through a
  /// second one, a pixel's own luck would come back to it by way of its neighbours' counts, and bias it.
  std::optional<Round> next_by_error(double seconds);
  /// One ray through the centre of each pixel, then the budget's samples in place of it wherever there is an edge.
  std::optional<Round> next_at_edges();

  /// Plans more training paths if the render has turned out much longer than the last training was meant for.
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
