#include "guiding/statistics.hpp"

#include <tbb/parallel_for.h>

namespace sfumato {
namespace {

constexpr double kFewestFlights = 8;
/// Light whose mean square is under this many times its squared mean is best left to a well-spread pattern.
constexpr double kLeastUnevenness = 2;
/// Each root is taken to have been in plain sight this many more times, so that none is ever given up.
constexpr float kImaginedAims = 0.5f;

// Measured on ten scenes: below both of these, consulting a survey costs more time than it saves.
constexpr double kLeastRelativeVariance = 0.8;
constexpr double kLeastGainByChoice = 1.25;

}  // namespace

GuidingStatistics::GuidingStatistics(std::vector<Vec3<float>> normals, std::uint32_t roots)
    : normals_(std::move(normals)),
      roots_(roots),
      accounts_(normals_.size()),
      root_accounts_(normals_.size() * roots) {}

void GuidingStatistics::add(const TrainingSamples& training) {
  for (const RadianceSample<float>& flight : training.flights) {
    Account& account = accounts_[flight.cell];
    const float weight = min(flight.throughput, 1);
    const float squared = weight * square(flight.light);
    if (flight.bin < directional::kBins) account.moments[flight.bin] += squared * flight.pdf;
    account.flights += weight;
    account.light += weight * flight.light;
    account.squared_light += squared;
    account.unsteered += squared * flight.lean;
  }
  for (const DirectSample<float>& aim : training.aims) {
    ++accounts_[aim.cell].aims;
    accounts_[aim.cell].direct_light += aim.arrived;
    RootAccount& root = root_accounts_[aim.cell * roots_ + aim.root];
    const float per_guess = 1 / (aim.guess + kTiny);
    ++root.aims;
    root.aimed += square(aim.light * per_guess);
    root.arrived += square(aim.arrived * per_guess);
  }
}

void GuidingStatistics::sum_up_flights(std::size_t cell, GuidingField& field) const {
  const Account& account = accounts_[cell];
  if (account.flights < kFewestFlights || !std::isfinite(account.unsteered)) return;
  const double mean_square = account.squared_light / account.flights;
  const double squared_mean = square(account.light / account.flights);
  const bool is_uneven = account.unsteered / account.flights > kLeastUnevenness * squared_mean;
  const FittedDistribution fitted =
      is_uneven ? fit_distribution(account.moments, normals_[cell]) : FittedDistribution{};
  field.distributions[cell] = fitted.table;
  field.cells[cell] = {.guided_fraction = fitted.share,
                       .diffuse_light = static_cast<float>(sqrt(mean_square)),
                       .deviation = static_cast<float>(safe_sqrt(mean_square - 0.9 * squared_mean))};
}

void GuidingStatistics::sum_up_aims(std::size_t cell, GuidingField& field) const {
  float aimed = 0;
  for (const RootAccount& root : roots_of(cell)) aimed += root.aimed;
  const auto typical = static_cast<float>(aimed / accounts_[cell].aims);
  if (field.light_factors.empty() || !std::isnormal(typical)) return;
  float* factor = &field.light_factors[cell * field.factors_per_cell];
  for (const RootAccount& root : roots_of(cell)) {
    *factor++ = sqrt((root.arrived / typical + kImaginedAims) / (root.aims + kImaginedAims));
  }
}

void GuidingStatistics::sum_up(GuidingField& field) const {
  const std::size_t cells = accounts_.size();
  field.cells.assign(cells, {});
  field.distributions.assign(cells, {});
  field.factors_per_cell = roots_ > 1 ? (roots_ + 3) / 4 * 4 : 0;
  field.light_factors.assign(cells * field.factors_per_cell, 1);
  tbb::parallel_for(std::size_t{1}, cells, [&](std::size_t cell) {
    sum_up_flights(cell, field);
    sum_up_aims(cell, field);
  });
}

bool GuidingStatistics::promises_gain(const GuidingField& field) const {
  double flights = 0, relative_variance = 0, aims = 0, gain_by_choice = 0;
  for (std::size_t cell = 1; cell < accounts_.size(); ++cell) {
    const Account& account = accounts_[cell];
    flights += account.flights;
    if (account.light > 0) {
      // Direct light counts double, since it is for a surface that absorbs some.
      const double scattered = account.light / account.flights;
      const double all_light = scattered + 2 * account.direct_light / (account.aims + 1);
      const double variance = account.unsteered / account.flights - square(scattered);
      relative_variance += account.flights * min(variance / square(all_light), 4);
    }
    if (field.light_factors.empty() || account.aims == 0) continue;
    double sum = 0, squares = 0;
    const float* factor = &field.light_factors[cell * field.factors_per_cell];
    for (const RootAccount& root : roots_of(cell)) {
      sum += root.aims * *factor;
      squares += root.aims * square(*factor++);
    }
    aims += account.aims;
    gain_by_choice += square(account.aims / sum) * squares;
  }
  return relative_variance > kLeastRelativeVariance * flights || gain_by_choice > kLeastGainByChoice * aims;
}

}  // namespace sfumato
