#include "guiding/trainer.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "guiding/partition.hpp"

namespace sfumato {
namespace {

constexpr std::uint32_t kPathsPerPixel = 4;
constexpr std::uint32_t kPixelsPerBatch = 512;
constexpr std::uint32_t kPathsPerBatch = kPathsPerPixel * kPixelsPerBatch;

/// The paths of each pass, in parts of all. The first finds where paths go, and the second whether to go on. Those up
/// to kLastCachePass fill the radiance cache. The later ones end in it, and so are cheap and have little noise.
constexpr std::array<std::uint32_t, 6> kPartsOfPass{1, 3, 4, 6, 8, 10};
constexpr std::uint32_t kParts = 32;
constexpr std::uint32_t kLastCachePass = 3;
static_assert(GuidingTrainer::kMinPaths >= kParts * kPathsPerBatch);

/// More guiding cells follow the light more closely, but each learns from fewer paths.
constexpr float kCellsPerSqrtPaths = 0.45f;

/// The cache repays its cost if a path has at least this many rough vertices after its first.
constexpr double kMinLaterVertices = 0.8;
constexpr std::uint32_t kMinBouncesToCache = 3;

/// With the cache, the picture's paths end early. So later vertices count this little toward where guiding cells go.
constexpr float kWeightOfLaterVertex = 0.2f;

/// A vertex is a sample for the cache only if its path may go on for all the picture's bounces, so training allows
/// more.
constexpr std::uint32_t kExtraBounces = 8;

}  // namespace

GuidingTrainer::GuidingTrainer(const SceneView& scene, TrainingTracer tracer, const Options& options)
    : scene_(scene), tracer_(std::move(tracer)), options_(options) {}

std::uint32_t GuidingTrainer::batches_in_pass() const {
  return options_.paths / kPathsPerBatch * kPartsOfPass[pass_] / kParts;
}

/// The pixels of a pass are jittered along the picture's rows.
TrainingSamples GuidingTrainer::trace_batch(std::uint32_t batch) const {
  const double picture = double{scene_.camera.size.x} * scene_.camera.size.y;
  std::array<TrainingPixel, kPixelsPerBatch> pixels{};
  for (std::uint32_t i = 0; i < kPixelsPerBatch; ++i) {
    const std::uint32_t number = batch * kPixelsPerBatch + i;
    const std::uint32_t seed = hash(hash(hash(~options_.seed), pass_), number);
    const double place = (number + double{to_unit(seed)}) / (batches_in_pass() * kPixelsPerBatch);
    pixels[i] = {static_cast<std::uint32_t>(place * picture), hash(seed), kPathsPerPixel};
  }
  const std::uint32_t bounces = options_.bounces + (cache_builder_ ? min(options_.bounces, kExtraBounces) : 0);
  const TrainingPaths paths = tracer_.trace_paths(pixels, learned(), bounces);

  TrainingSamples samples;
  samples.rays = paths.rays;
  if (pass_ == 0) samples.positions = position_samples(paths);
  if (statistics_) add_guiding_samples(paths, samples);
  if (cache_builder_) samples.irradiance = irradiance_samples(paths, options_.bounces, bounces);
  return samples;
}

PlacedSamples GuidingTrainer::add(TrainingSamples samples) {
  positions_.insert(positions_.end(), samples.positions.begin(), samples.positions.end());
  if (statistics_) statistics_->add(samples);
  camera_rays_ += kPathsPerBatch;
  rays_ += samples.rays + samples.irradiance.size();  // each has a probe
  return cache_builder_ ? cache_builder_->place(std::move(samples.irradiance)) : PlacedSamples{};
}

void GuidingTrainer::end_pass() {
  if (pass_ == 0) {
    std::vector<PositionSample> positions = std::exchange(positions_, {});
    const auto later_vertices =
        std::ranges::count_if(positions, [](const PositionSample& sample) { return sample.depth > 0; });
    const bool caches = options_.may_cache && options_.bounces >= kMinBouncesToCache &&
                        double(later_vertices) > kMinLaterVertices * double(camera_rays_);
    if (caches) {
      const auto passes = std::span{kPartsOfPass}.subspan(1, kLastCachePass);
      cache_builder_.emplace(positions, std::accumulate(passes.begin(), passes.end(), 0.0) / kPartsOfPass[0],
                             scene_.has_moving_contents);
      for (PositionSample& sample : positions) sample.throughput *= sample.depth > 0 ? kWeightOfLaterVertex : 1;
    }
    Partition cells = partition(positions, to_uint(kCellsPerSqrtPaths * sqrt(to_float(options_.paths))));
    field_.grid = cells.grid;
    field_.cell_of_voxel = std::move(cells.cell_of_voxel);
    statistics_.emplace(std::move(cells.normals), scene_.lights.roots);
  }
  if (statistics_) statistics_->fit(field_);
  if (pass_ == 1 && !statistics_->promises_gain(field_)) statistics_.reset();
  if (pass_ == kLastCachePass && cache_builder_) {
    cache_ = cache_builder_->finish(options_.samples_per_pixel, tracer_.trace_probes);
    cache_builder_.reset();
  }
  pass_ = statistics_ || cache_builder_ ? pass_ + 1 : kPartsOfPass.size();
  next_batch_ = 0;
}

bool GuidingTrainer::advance(const std::function<bool()>& carry_on) {
  using enum tbb::filter_mode;
  constexpr std::uint32_t kBatchesPerQuestion = 4;
  while (pass_ < kPartsOfPass.size()) {
    const std::uint32_t first = next_batch_;
    const auto next_batch = [&](tbb::flow_control& control) -> std::uint32_t {
      const bool asks = next_batch_ % kBatchesPerQuestion == 0 && next_batch_ != first;
      if (next_batch_ < batches_in_pass() && (!asks || carry_on())) return next_batch_++;
      control.stop();
      return 0;
    };
    const auto trace = [&](std::uint32_t batch) { return trace_batch(batch); };
    const auto learn = [&](TrainingSamples samples) { return add(std::move(samples)); };
    const auto probe = [&](PlacedSamples placed) {
      placed.is_blocked = tracer_.trace_probes(placed.probes);
      return placed;
    };
    const auto add_to_cache = [&](const PlacedSamples& placed) {
      if (cache_builder_) cache_builder_->add(placed);
    };
    // Samples are added in the order of their batches, so that the sums are the same on any number of threads.
    tbb::parallel_pipeline(4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                           tbb::make_filter<void, std::uint32_t>(serial_in_order, next_batch) &
                               tbb::make_filter<std::uint32_t, TrainingSamples>(parallel, trace) &
                               tbb::make_filter<TrainingSamples, PlacedSamples>(serial_in_order, learn) &
                               tbb::make_filter<PlacedSamples, PlacedSamples>(parallel, probe) &
                               tbb::make_filter<PlacedSamples, void>(serial_in_order, add_to_cache));
    if (next_batch_ < batches_in_pass()) return false;
    end_pass();
  }
  return true;
}

}  // namespace sfumato
