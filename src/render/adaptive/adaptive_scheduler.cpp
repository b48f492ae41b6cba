#include "render/adaptive/adaptive_scheduler.hpp"

#include <algorithm>

#include "film/resolve.hpp"
#include "render/adaptive/allocate.hpp"
#include "render/adaptive/edge_map.hpp"
#include "render/adaptive/error_map.hpp"

namespace sfumato {
namespace {

constexpr double kGrowth = 3;
constexpr double kPilotFraction = 0.3;
/// Fewer samples a pixel than this say nothing of the noise.
constexpr double kMinSamplesToForesee = 2;
/// The squared error falls at most this fast with the samples. Rounds that count on it fall short, and never overshoot.
constexpr double kBestConvergence = 1.5;
/// With fewer samples a pixel than this, the pilot leaves no room for training paths.
constexpr double kMinSamplesToTrain = 4;
/// From this many samples a pixel on, each pixel gets one before training, so that there is soon a picture to stop at.
constexpr double kLongRender = 512;
/// Samples a pixel that end a render whose noise target is out of reach.
constexpr double kMaxSamples = 1 << 20;
/// Even rounds start small and grow, so that a render which is stopped early has a whole picture.
constexpr double kFirstEvenSamples = 16;
constexpr double kEvenGrowth = 8;

double pilot_for(double expected_samples) {
  return expected_samples < 4 ? 1 : max(std::exp2(std::round(std::log2(expected_samples * kPilotFraction))), 2);
}

/// The gain from training levels off, so a long render spends a smaller fraction of its rays on it.
std::uint32_t training_paths_for(double camera_rays) {
  constexpr double kMaxFraction = 0.1, kPathsPerSqrtRays = 250;
  const double paths =
      std::min({kMaxFraction * camera_rays, kPathsPerSqrtRays * sqrt(camera_rays), double{GuidingTrainer::kMaxPaths}});
  return paths < GuidingTrainer::kMinPaths ? 0 : static_cast<std::uint32_t>(paths);
}

}  // namespace

AdaptiveScheduler::AdaptiveScheduler(FilmAccumulator& accumulator, const Options& options)
    : error_map(options.mask.begin(), options.mask.end()), accumulator_(accumulator), options_(options) {}

double AdaptiveScheduler::samples_so_far() const {
  return static_cast<double>(accumulator_.rays().camera) / static_cast<double>(accumulator_.pixels());
}

std::uint32_t AdaptiveScheduler::fewest_samples() const {
  return std::ranges::min_element(accumulator_.film().pixels, {}, &PixelAccumulator::count)->count;
}

Round AdaptiveScheduler::round_of(Purpose purpose, std::vector<std::uint32_t> counts) const {
  return {{purpose, plan.training()}, std::move(counts)};
}

std::optional<Round> AdaptiveScheduler::fill_toward(double samples, Purpose purpose) const {
  const double fewest = fewest_samples();
  if (fewest >= samples) return std::nullopt;
  if (options_.is_progressive) samples = min(samples, max(kEvenGrowth * fewest, kFirstEvenSamples));

  const auto level = static_cast<std::uint32_t>(std::ceil(samples));
  std::vector<std::uint32_t> counts(accumulator_.pixels());
  std::ranges::transform(accumulator_.film().pixels, counts.begin(),
                         [&](const PixelAccumulator& sums) { return level - min(sums.count, level); });
  return round_of(purpose, std::move(counts));
}

std::optional<double> AdaptiveScheduler::next_goal(double seconds) {
  const Budget& budget = options_.budget;
  const double done = samples_so_far();
  double end = budget.samples.value_or(kMaxSamples);
  double goal = end;
  if (budget.noise && done >= kMinSamplesToForesee) {
    const double excess =
        square(estimate_noise(accumulator_.film(), options_.display).value_or(kInfinity) / *budget.noise);
    if (excess <= 1.06 && done >= 0.99 * budget.least_samples) return std::nullopt;
    const double wanted = max(excess, 1.06);
    end = min(end, max(done * wanted, budget.least_samples));
    goal = error_map.empty()
               ? done * std::pow(wanted, 1 / kBestConvergence)
               : done + samples_to_cut_error(accumulator_.film().pixels, error_map, wanted, kBestConvergence);
    goal = max(goal, budget.least_samples);
  }
  if (budget.seconds) {
    // The speed is only an estimate, so the last round is a small one.
    const double in_time = done * *budget.seconds / seconds;
    if (in_time < done * 1.02) return std::nullopt;
    end = min(end, in_time);
    goal = min(goal, in_time > 1.5 * done ? mix(done, in_time, 0.7) : in_time);
  }
  plan.expected_samples = end;
  if (end < done * 1.0001) return std::nullopt;
  return is_sure() ? end : std::min({goal, end, max(kGrowth * done, budget.least_samples)});
}

void AdaptiveScheduler::plan_training(double expected_samples) {
  if (expected_samples < max(kMinSamplesToTrain, 2 * samples_so_far())) return;
  const std::uint32_t training_paths =
      training_paths_for(expected_samples * static_cast<double>(accumulator_.pixels()));
  // Training has a limit, but the cache must go on serving fewer rays as the samples grow.
  if (training_paths <= 3 * plan.training_paths && expected_samples <= 16 * plan.samples_at_training) return;
  plan.training_paths = training_paths;
  plan.samples_at_training = expected_samples;
}

std::optional<Round> AdaptiveScheduler::next_even(double seconds) {
  if (is_sure()) return fill_toward(*budget().samples, Purpose::kPicture);
  const std::optional<double> goal = fewest_samples() == 0 ? 1 : next_goal(seconds);
  return goal ? fill_toward(*goal, Purpose::kPicture) : std::nullopt;
}

std::optional<Round> AdaptiveScheduler::next_by_error(double seconds) {
  if (plan.counted_training_paths != plan.training_paths) accumulator_.count_training_rays(plan.training());
  plan.counted_training_paths = plan.training_paths;
  const double fewest = error_map.empty() ? fewest_samples() : kInfinity;
  const std::optional<double> goal = fewest == 0 ? 1 : next_goal(seconds);
  if (!goal) return std::nullopt;
  if (fewest == 0 && plan.expected_samples >= kLongRender && is_sure()) return fill_toward(1, Purpose::kPilot);
  if (is_sure() || fewest >= kMinSamplesToForesee) {
    plan_training(plan.expected_samples);
  } else if (!budget().seconds) {
    plan_training(min(budget().least_samples, plan.expected_samples));
  }

  if (error_map.empty()) {
    const double pilot = pilot_for(plan.expected_samples);
    if (fewest < pilot) return fill_toward(is_sure() ? pilot : std::clamp(2 * fewest, 1.0, pilot), Purpose::kPilot);
    error_map = estimate_error_map(accumulator_.film(), options_.display);
    if (budget().noise) return next_by_error(seconds);  // the map foresees the noise better
  }
  const auto total = static_cast<std::uint64_t>(*goal * static_cast<double>(accumulator_.pixels()));
  const std::uint64_t spent =
      accumulator_.rays().camera + (plan.counted_training_paths != plan.training_paths ? plan.training_paths : 0);
  if (total <= accumulator_.rays().camera) return std::nullopt;
  return round_of(Purpose::kPicture, allocate(accumulator_.film().pixels, error_map, max(total, spent + 1) - spent));
}

std::optional<Round> AdaptiveScheduler::next_at_edges() {
  if (std::optional<Round> centres = fill_toward(1, Purpose::kCentres)) return centres;
  if (plan.edge_rounds > 0) return std::nullopt;
  ++plan.edge_rounds;
  if (error_map.empty()) {
    const std::vector<bool> found = find_edges(resolve(accumulator_.film()), options_.display, options_.edge_threshold);
    error_map.assign(found.begin(), found.end());
  }

  const auto samples = static_cast<std::uint32_t>(*budget().samples);
  std::vector<std::uint32_t> counts(error_map.size());
  plan.expected_samples = samples_so_far();
  for (std::size_t pixel = 0; pixel < counts.size(); ++pixel) {
    const std::uint32_t had = accumulator_.film().pixels[pixel].count;
    if (error_map[pixel] > 0) counts[pixel] = had == 1 ? samples : samples - min(had, samples);
    plan.expected_samples += counts[pixel] / static_cast<double>(counts.size());
  }
  return round_of(Purpose::kEdges, std::move(counts));
}

std::optional<Round> AdaptiveScheduler::next(double seconds) {
  if (plan.expected_samples == 0) plan.expected_samples = budget().samples.value_or(kMaxSamples);
  if (options_.adaptive == Adaptive::kEdges) return next_at_edges();
  return options_.adaptive == Adaptive::kAuto ? next_by_error(seconds) : next_even(seconds);
}

}  // namespace sfumato
