#include "render/rounds.hpp"

#include <algorithm>

#include "render/allocate.hpp"
#include "render/develop.hpp"
#include "render/edge_map.hpp"
#include "render/error_map.hpp"

namespace sfumato {
namespace {

constexpr double kGrowth = 3;
constexpr double kPilotShare = 0.2;
/// Fewer samples a pixel than this say nothing of the noise.
constexpr double kLeastToForesee = 4;
/// Samples a pixel that end a render whose noise target is out of reach.
constexpr double kMostSamples = 1 << 20;

}  // namespace

Rounds::Rounds(Exposure& exposure, const Recipe& recipe, const Budget& budget, const Display& display,
               const std::function<bool(double)>& on_progress)
    : exposure_(exposure),
      recipe_(recipe),
      budget_(budget),
      display_(display),
      on_progress_(on_progress),
      expected_samples_(budget.samples.value_or(kMostSamples)) {}

double Rounds::samples_so_far() const {
  return static_cast<double>(exposure_.camera_rays()) / static_cast<double>(exposure_.pixels());
}

bool Rounds::run(const Round& round) {
  const bool whole = exposure_.add_round(round, [&] {
    const double of_time = budget_.seconds ? seconds_since(start_) / max(*budget_.seconds, 1e-9) : 0;
    progress_ = std::clamp(max(samples_so_far() / expected_samples_, of_time), progress_, 1.0);
    interrupted_ = on_progress_ && !on_progress_(progress_);
    return !interrupted_ && (of_time < 1 || !has_picture_);
  });
  has_picture_ = true;
  return whole;
}

bool Rounds::run_evenly(const Recipe& recipe, double samples) {
  return run({recipe, std::vector(exposure_.pixels(), static_cast<std::uint32_t>(samples))});
}

std::optional<double> Rounds::next_goal() {
  const double done = samples_so_far();
  double end = budget_.samples.value_or(kMostSamples);
  if (budget_.noise && done >= kLeastToForesee) {
    const double excess = estimate_noise(exposure_.film(), display_).value_or(kInfinity) / *budget_.noise;
    if (excess <= 1.02 && done >= 0.99 * budget_.least_samples) return std::nullopt;
    end = min(end, max(done * max(excess * excess, 1.1), budget_.least_samples));
  }
  if (budget_.seconds) end = min(end, done * *budget_.seconds / seconds_since(start_));
  expected_samples_ = end;
  if (end < done * 1.0001 || (budget_.seconds && end < done * 1.02)) return std::nullopt;

  if (is_sure()) return end;

  // Time and noise are only foreseen, so the last round toward them is a small one.
  if (end > 1.5 * done && end != budget_.samples && end != budget_.least_samples) end = done + 0.7 * (end - done);
  return min(end, kGrowth * done);
}

void Rounds::sample_evenly() {
  // A known count is one round, which for jitter, the grid and the Poisson disk is one whole pattern.
  std::optional<double> goal = is_sure() ? *budget_.samples : 1;
  while (goal && run_evenly(recipe_, std::ceil(*goal) - std::round(samples_so_far()))) goal = next_goal();
}

bool Rounds::run_pilot() {
  const auto pilot = [&] {
    return expected_samples_ < 4 ? 1 : max(std::exp2(std::round(std::log2(expected_samples_ * kPilotShare))), 2);
  };
  Recipe measuring = recipe_;
  measuring.measures_cost = true;
  if (is_sure()) return run_evenly(measuring, pilot());
  while (samples_so_far() < pilot()) {
    const double more = std::clamp(samples_so_far(), 1.0, pilot() - samples_so_far());
    if (!run_evenly(measuring, more) || !next_goal()) return false;
  }
  return true;
}

void Rounds::sample_by_error() {
  if (!run_pilot()) return;
  const std::vector<float> need = estimate_need(exposure_.film(), display_);
  for (std::optional<double> goal = next_goal(); goal; goal = next_goal()) {
    const auto total = static_cast<std::uint64_t>(*goal * static_cast<double>(exposure_.pixels()));
    if (total <= exposure_.camera_rays()) return;
    if (!run({recipe_, allocate(exposure_.film().tallies, need, total - exposure_.camera_rays())})) return;
  }
}

std::vector<bool> Rounds::sample_edges(std::optional<std::vector<bool>> mask, float threshold) {
  Recipe through_centres = recipe_;
  through_centres.antialias = false;
  const bool whole = run_evenly(through_centres, 1);
  std::vector<bool> edges = mask ? std::move(*mask) : find_edges(develop(exposure_.film()), display_, threshold);
  if (!whole) return edges;

  std::vector<std::uint32_t> counts(edges.size());
  for (std::size_t pixel = 0; pixel < edges.size(); ++pixel) {
    if (edges[pixel]) counts[pixel] = static_cast<std::uint32_t>(*budget_.samples);
  }
  const auto edge_pixels = static_cast<double>(std::count(edges.begin(), edges.end(), true));
  expected_samples_ = 1 + *budget_.samples * edge_pixels / static_cast<double>(edges.size());
  run({recipe_, counts, true});
  return edges;
}

}  // namespace sfumato
