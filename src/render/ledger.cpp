#include "render/ledger.hpp"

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

Ledger::Ledger(std::vector<Vec3<float>> normals, std::uint32_t roots)
    : normals_(std::move(normals)),
      roots_(roots),
      accounts_(normals_.size()),
      root_accounts_(normals_.size() * roots) {}

void Ledger::add(const Findings& findings) {
  for (const Flight<float>& flight : findings.flights) {
    Account& account = accounts_[flight.region];
    const float weight = min(flight.throughput, 1);
    const float squared = weight * square(flight.light);
    if (flight.bin < compass::kBins) account.moments[flight.bin] += squared * flight.pdf;
    account.flights += weight;
    account.light += weight * flight.light;
    account.squared_light += squared;
    account.unsteered += squared * flight.lean;
  }
  for (const Aim<float>& aim : findings.aims) {
    ++accounts_[aim.region].aims;
    accounts_[aim.region].direct_light += aim.arrived;
    RootAccount& root = root_accounts_[aim.region * roots_ + aim.root];
    const float per_guess = 1 / (aim.guess + kTiny);
    ++root.aims;
    root.aimed += square(aim.light * per_guess);
    root.arrived += square(aim.arrived * per_guess);
  }
}

void Ledger::sum_up_flights(std::size_t region, Survey& survey) const {
  const Account& account = accounts_[region];
  if (account.flights < kFewestFlights || !std::isfinite(account.unsteered)) return;
  const double mean_square = account.squared_light / account.flights;
  const double squared_mean = square(account.light / account.flights);
  const bool is_uneven = account.unsteered / account.flights > kLeastUnevenness * squared_mean;
  const FittedCompass fitted = is_uneven ? fit_compass(account.moments, normals_[region]) : FittedCompass{};
  survey.compasses[region] = fitted.table;
  survey.regions[region] = {.compass_share = fitted.share,
                            .diffuse_light = static_cast<float>(sqrt(mean_square)),
                            .deviation = static_cast<float>(safe_sqrt(mean_square - 0.9 * squared_mean))};
}

void Ledger::sum_up_aims(std::size_t region, Survey& survey) const {
  float aimed = 0;
  for (const RootAccount& root : roots_of(region)) aimed += root.aimed;
  const auto typical = static_cast<float>(aimed / accounts_[region].aims);
  if (survey.light_factors.empty() || !std::isnormal(typical)) return;
  float* factor = &survey.light_factors[region * survey.factors_in_region];
  for (const RootAccount& root : roots_of(region)) {
    *factor++ = sqrt((root.arrived / typical + kImaginedAims) / (root.aims + kImaginedAims));
  }
}

void Ledger::sum_up(Survey& survey) const {
  const std::size_t regions = accounts_.size();
  survey.regions.assign(regions, {});
  survey.compasses.assign(regions, {});
  survey.factors_in_region = roots_ > 1 ? (roots_ + 3) / 4 * 4 : 0;
  survey.light_factors.assign(regions * survey.factors_in_region, 1);
  tbb::parallel_for(std::size_t{1}, regions, [&](std::size_t region) {
    sum_up_flights(region, survey);
    sum_up_aims(region, survey);
  });
}

bool Ledger::promises_gain(const Survey& survey) const {
  double flights = 0, relative_variance = 0, aims = 0, gain_by_choice = 0;
  for (std::size_t region = 1; region < accounts_.size(); ++region) {
    const Account& account = accounts_[region];
    flights += account.flights;
    if (account.light > 0) {
      // Direct light counts double, since it is for a surface that absorbs some.
      const double scattered = account.light / account.flights;
      const double all_light = scattered + 2 * account.direct_light / (account.aims + 1);
      const double variance = account.unsteered / account.flights - square(scattered);
      relative_variance += account.flights * min(variance / square(all_light), 4);
    }
    if (survey.light_factors.empty() || account.aims == 0) continue;
    double sum = 0, squares = 0;
    const float* factor = &survey.light_factors[region * survey.factors_in_region];
    for (const RootAccount& root : roots_of(region)) {
      sum += root.aims * *factor;
      squares += root.aims * square(*factor++);
    }
    aims += account.aims;
    gain_by_choice += square(account.aims / sum) * squares;
  }
  return relative_variance > kLeastRelativeVariance * flights || gain_by_choice > kLeastGainByChoice * aims;
}

}  // namespace sfumato
