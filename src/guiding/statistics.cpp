#include "guiding/statistics.hpp"

#include <tbb/parallel_for.h>

namespace sfumato {
namespace {

constexpr double kMinRadianceSamples = 8;
/// Light whose mean square is under this many times its squared mean is best left to stratified cosine samples.
constexpr double kMinUnevenness = 2;
/// Each root of the light BVH is credited with this many more unblocked shadow rays, so that none is ever given up.
constexpr float kPriorShadowRays = 0.5f;

// Below both of these, looking up the guiding field costs more time than it saves.
constexpr double kMinRelativeVariance = 0.8;
constexpr double kMinGainByChoice = 1.25;
/// One cell's relative variance counts for at most this, so that a few fireflies do not decide.
constexpr double kMaxRelativeVariance = 4;

/// The variance subtracts only this much of the squared mean, so that even light still has a deviation above 0.
constexpr double kSquaredMeanWeight = 0.9;

}  // namespace

GuidingStatistics::GuidingStatistics(std::vector<Vec3<float>> normals, std::uint32_t roots)
    : normals_(std::move(normals)), roots_(roots), cells_(normals_.size()), root_sums_(normals_.size() * roots) {}

void GuidingStatistics::add(const TrainingSamples& training) {
  for (const RadianceSample& sample : training.radiance) {
    CellSums& sums = cells_[sample.cell];
    const float weight = min(sample.throughput, 1);
    const float squared = weight * square(sample.radiance);
    if (sample.bin < directional::kBins) sums.moments[sample.bin] += squared * sample.pdf;
    sums.weight_sum += weight;
    sums.light += weight * sample.radiance;
    sums.squared_light += squared;
    sums.unguided_squares += squared * sample.pdf_ratio;
  }
  for (const DirectSample& sample : training.direct) {
    ++cells_[sample.cell].shadow_rays;
    cells_[sample.cell].direct_light += sample.arrived;
    RootSums& root = root_sums_[sample.cell * roots_ + sample.root];
    const float per_estimate = 1 / (sample.estimate + kTiny);
    ++root.shadow_rays;
    root.unshadowed += square(sample.unshadowed * per_estimate);
    root.arrived += square(sample.arrived * per_estimate);
  }
}

void GuidingStatistics::fit_directions(std::size_t cell, GuidingField& field) const {
  const CellSums& sums = cells_[cell];
  if (sums.weight_sum < kMinRadianceSamples || !std::isfinite(sums.unguided_squares)) return;
  const double mean_square = sums.squared_light / sums.weight_sum;
  const double squared_mean = square(sums.light / sums.weight_sum);
  const bool is_uneven = sums.unguided_squares / sums.weight_sum > kMinUnevenness * squared_mean;
  const FittedDistribution fitted = is_uneven ? fit_distribution(sums.moments, normals_[cell]) : FittedDistribution{};
  field.distributions[cell] = fitted.table;
  field.cells[cell] = {
      .guided_fraction = fitted.guided_fraction,
      .incident_rms = static_cast<float>(sqrt(mean_square)),
      .incident_deviation = static_cast<float>(safe_sqrt(mean_square - kSquaredMeanWeight * squared_mean))};
}

void GuidingStatistics::fit_light_factors(std::size_t cell, GuidingField& field) const {
  float unshadowed = 0;
  for (const RootSums& root : roots_of(cell)) unshadowed += root.unshadowed;
  const auto typical = static_cast<float>(unshadowed / cells_[cell].shadow_rays);
  if (field.light_factors.empty() || !std::isnormal(typical)) return;
  float* factor = &field.light_factors[cell * field.factors_per_cell];
  for (const RootSums& root : roots_of(cell)) {
    *factor++ = sqrt((root.arrived / typical + kPriorShadowRays) / (root.shadow_rays + kPriorShadowRays));
  }
}

void GuidingStatistics::fit(GuidingField& field) const {
  const std::size_t cells = cells_.size();
  field.cells.assign(cells, {});
  field.distributions.assign(cells, {});
  field.factors_per_cell = roots_ > 1 ? (roots_ + 3) / 4 * 4 : 0;
  field.light_factors.assign(cells * field.factors_per_cell, 1);
  tbb::parallel_for(std::size_t{1}, cells, [&](std::size_t cell) {
    fit_directions(cell, field);
    fit_light_factors(cell, field);
  });
}

bool GuidingStatistics::promises_gain(const GuidingField& field) const {
  double weight_sum = 0, relative_variance = 0, shadow_rays = 0, gain_by_choice = 0;
  for (std::size_t cell = 1; cell < cells_.size(); ++cell) {
    const CellSums& sums = cells_[cell];
    weight_sum += sums.weight_sum;
    if (sums.light > 0) {
      // Direct light was recorded after reflection, and is doubled to undo a typical albedo of one half.
      const double scattered = sums.light / sums.weight_sum;
      const double all_light = scattered + 2 * sums.direct_light / (sums.shadow_rays + 1);
      const double variance = sums.unguided_squares / sums.weight_sum - square(scattered);
      relative_variance += sums.weight_sum * min(variance / square(all_light), kMaxRelativeVariance);
    }
    if (field.light_factors.empty() || sums.shadow_rays == 0) continue;
    double sum = 0, squares = 0;
    const float* factor = &field.light_factors[cell * field.factors_per_cell];
    for (const RootSums& root : roots_of(cell)) {
      sum += root.shadow_rays * *factor;
      squares += root.shadow_rays * square(*factor++);
    }
    shadow_rays += sums.shadow_rays;
    gain_by_choice += square(sums.shadow_rays / sum) * squares;
  }
  return relative_variance > kMinRelativeVariance * weight_sum || gain_by_choice > kMinGainByChoice * shadow_rays;
}

}  // namespace sfumato
