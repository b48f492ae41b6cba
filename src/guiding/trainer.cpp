#include "guiding/trainer.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "guiding/partition.hpp"
#include "simd/flush_to_zero.hpp"

namespace sfumato {
namespace {

constexpr std::uint32_t kPathsInJob = 4;
constexpr std::uint32_t kJobsInUnit = 256;
constexpr std::uint32_t kPathsInUnit = kPathsInJob * kJobsInUnit;

/// The share of each pass, in parts. The first finds the regions, and the second tells whether to go on.
constexpr std::array<std::uint32_t, 6> kPartsOfPass{1, 3, 4, 6, 8, 10};
constexpr std::uint32_t kParts = 32;
static_assert(GuidingTrainer::kFewestPaths >= kParts * kPathsInUnit);

}  // namespace

GuidingTrainer::GuidingTrainer(const CompiledScene& scene, const IntegratorSettings& integrator,
                               std::function<Tracer&()> tracer, std::uint32_t seed, std::uint32_t paths)
    : scene_(scene), integrator_(integrator), tracer_(std::move(tracer)), seed_(hash(~seed)), paths_(paths) {
  integrator_.shadow_rays = integrator_.gloss_rays = integrator_.transmission_rays = 1;
}

std::uint32_t GuidingTrainer::units_in_pass() const { return paths_ / kPathsInUnit * kPartsOfPass[pass_] / kParts; }

/// The jobs of a pass are jittered along the picture's rows.
TrainingSamples GuidingTrainer::train(std::uint32_t tile) const {
  const double pixels = double{scene_.camera.size.x} * scene_.camera.size.y;
  std::array<SampleRange, kJobsInUnit> ranges;
  for (std::uint32_t i = 0; i < kJobsInUnit; ++i) {
    const std::uint32_t number = tile * kJobsInUnit + i;
    const std::uint32_t seed = hash(hash(seed_, pass_), number);
    const double place = (number + double{to_unit(seed)}) / (units_in_pass() * kJobsInUnit);
    ranges[i] = {static_cast<std::uint32_t>(place * pixels), hash(seed), 0, kPathsInJob};
  }
  [[maybe_unused]] const FlushToZero flush_to_zero;
  return tracer_().train(integrator_, ranges);
}

void GuidingTrainer::take_in(const TrainingSamples& training) {
  positions_.insert(positions_.end(), training.positions.begin(), training.positions.end());
  if (statistics_) statistics_->add(training);
  rays_ = {rays_.camera + kPathsInUnit, rays_.all + training.rays};
}

void GuidingTrainer::end_pass() {
  if (pass_ == 0) {
    // More regions follow the light more closely, but each learns from fewer paths.
    Partition cells = partition(std::exchange(positions_, {}), to_uint(0.45f * sqrt(to_float(paths_))));
    field_.grid = cells.grid;
    field_.cell_of_voxel = std::move(cells.cell_of_voxel);
    statistics_.emplace(std::move(cells.normals), scene_.lights.bvh.roots);
    integrator_.field = &field_;
  }
  statistics_->sum_up(field_);
  if (pass_ == 1 && !statistics_->promises_gain(field_)) statistics_.reset();
  pass_ = statistics_ ? pass_ + 1 : kPartsOfPass.size();
  next_unit_ = 0;
}

bool GuidingTrainer::advance(const std::function<bool()>& carry_on) {
  using enum tbb::filter_mode;
  while (pass_ < kPartsOfPass.size()) {
    const std::uint32_t first = next_unit_;
    const auto deal = [&](tbb::flow_control& control) -> std::uint32_t {
      if (next_unit_ < units_in_pass() && (next_unit_ % 8 != 0 || next_unit_ == first || carry_on()))
        return next_unit_++;
      control.stop();
      return 0;
    };
    tbb::parallel_pipeline(4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                           tbb::make_filter<void, std::uint32_t>(serial_in_order, deal) &
                               tbb::make_filter<std::uint32_t, TrainingSamples>(
                                   parallel, [&](std::uint32_t tile) { return train(tile); }) &
                               tbb::make_filter<TrainingSamples, void>(
                                   serial_in_order, [&](const TrainingSamples& training) { take_in(training); }));
    if (next_unit_ < units_in_pass()) return false;
    end_pass();
  }
  return true;
}

}  // namespace sfumato
