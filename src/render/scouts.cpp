#include "render/scouts.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "render/flush_to_zero.hpp"
#include "render/partition.hpp"

namespace sfumato {
namespace {

constexpr std::uint32_t kPathsInJob = 4;
constexpr std::uint32_t kJobsInUnit = 256;
constexpr std::uint32_t kPathsInUnit = kPathsInJob * kJobsInUnit;

/// The share of each pass, in parts. The first finds the regions, and the second tells whether to go on.
constexpr std::array<std::uint32_t, 6> kPartsOfPass{1, 3, 4, 6, 8, 10};
constexpr std::uint32_t kParts = 32;
static_assert(Scouts::kFewestPaths >= kParts * kPathsInUnit);

}  // namespace

Scouts::Scouts(const CompiledScene& scene, const Recipe& recipe, std::function<Tracer&()> tracer, std::uint32_t seed,
               std::uint32_t paths)
    : scene_(scene), recipe_(recipe), tracer_(std::move(tracer)), seed_(hash(~seed)), paths_(paths) {
  recipe_.shadow_rays = recipe_.gloss_rays = recipe_.transmission_rays = 1;
}

std::uint32_t Scouts::units_in_pass() const { return paths_ / kPathsInUnit * kPartsOfPass[pass_] / kParts; }

/// The jobs of a pass are jittered along the picture's rows.
Findings Scouts::scout(std::uint32_t unit) const {
  const double pixels = double{scene_.camera.size.x} * scene_.camera.size.y;
  std::array<Job, kJobsInUnit> jobs;
  for (std::uint32_t i = 0; i < kJobsInUnit; ++i) {
    const std::uint32_t number = unit * kJobsInUnit + i;
    const std::uint32_t seed = hash(hash(seed_, pass_), number);
    const double place = (number + double{to_unit(seed)}) / (units_in_pass() * kJobsInUnit);
    jobs[i] = {static_cast<std::uint32_t>(place * pixels), hash(seed), 0, kPathsInJob};
  }
  [[maybe_unused]] const FlushToZero flush_to_zero;
  return tracer_().scout(recipe_, jobs);
}

void Scouts::take_in(const Findings& findings) {
  landings_.insert(landings_.end(), findings.landings.begin(), findings.landings.end());
  if (ledger_) ledger_->add(findings);
  rays_ = {rays_.camera + kPathsInUnit, rays_.all + findings.rays};
}

void Scouts::end_pass() {
  if (pass_ == 0) {
    // More regions follow the light more closely, but each learns from fewer paths.
    Partition regions = partition(std::exchange(landings_, {}), to_uint(0.45f * sqrt(to_float(paths_))));
    survey_.grid = regions.grid;
    survey_.region_of_voxel = std::move(regions.region_of_voxel);
    ledger_.emplace(std::move(regions.normals), scene_.lights.forest.roots);
    recipe_.survey = &survey_;
  }
  ledger_->sum_up(survey_);
  if (pass_ == 1 && !ledger_->promises_gain(survey_)) ledger_.reset();
  pass_ = ledger_ ? pass_ + 1 : kPartsOfPass.size();
  next_unit_ = 0;
}

bool Scouts::advance(const std::function<bool()>& carry_on) {
  using enum tbb::filter_mode;
  while (pass_ < kPartsOfPass.size()) {
    const std::uint32_t first = next_unit_;
    const auto deal = [&](tbb::flow_control& control) -> std::uint32_t {
      if (next_unit_ < units_in_pass() && (next_unit_ % 8 != 0 || next_unit_ == first || carry_on()))
        return next_unit_++;
      control.stop();
      return 0;
    };
    tbb::parallel_pipeline(
        4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
        tbb::make_filter<void, std::uint32_t>(serial_in_order, deal) &
            tbb::make_filter<std::uint32_t, Findings>(parallel, [&](std::uint32_t unit) { return scout(unit); }) &
            tbb::make_filter<Findings, void>(serial_in_order, [&](const Findings& findings) { take_in(findings); }));
    if (next_unit_ < units_in_pass()) return false;
    end_pass();
  }
  return true;
}

}  // namespace sfumato
