#include "render/scheduler/film_accumulator.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include <mutex>

namespace sfumato {
namespace {

constexpr std::uint32_t kPixelsForEachPaired = 16;

}  // namespace

FilmAccumulator::FilmAccumulator(const SceneView& scene, const Isa& isa, const IntegratorSettings& integrator,
                                 const Options& options)
    : scene_(scene),
      integrator_(integrator),
      options_(options),
      workers_([&scene, isa] { return Worker{std::unique_ptr<Tracer>{isa.make_tracer(scene)}, {}}; }) {
  const Size size{static_cast<int>(scene.camera.size.x), static_cast<int>(scene.camera.size.y)};
  const std::size_t pixels = static_cast<std::size_t>(size.width) * size.height;
  film_ = {size, std::vector<PixelAccumulator>(pixels), std::vector<DenoisingFeatures>(options.features ? pixels : 0),
           std::vector<ShadowCatch>(has(scene.all_surface_flags, surface_flag::kCatchesShadows) ? pixels : 0)};
}

void FilmAccumulator::add_ranges(const PixelSamples& request, std::vector<SampleRange>& ranges) const {
  const std::uint32_t pixel = request.pixel;
  const PixelAccumulator& sums = film_.pixels[pixel];
  const std::uint32_t seed = hash(hash(options_.seed), pixel);
  const auto add = [&](bool is_second, std::uint32_t had, std::uint32_t more) {
    if (more == 0) return;
    const std::uint32_t half_seed = hash(seed, is_second ? 1 : 0);
    ranges.push_back(integrator_.sampler.is_progressive()
                         ? SampleRange{pixel, half_seed, had, more, is_second}
                         : SampleRange{pixel, hash(half_seed, had), 0, more, is_second});
  };
  // Under an earlier budget the pixel may have been paired when it now would not be, or the other way round.
  const bool paired = options_.pairing == Pairing::kAll || sums.second_count > 0 ||
                      (options_.pairing == Pairing::kSome && hash(pixel) % kPixelsForEachPaired == 0);
  const std::uint32_t to_second = paired ? min((sums.count + request.count) / 2 - sums.second_count, request.count) : 0;
  add(false, sums.count - sums.second_count, request.count - to_second);
  add(true, sums.second_count, to_second);
}

GuidingTrainer& FilmAccumulator::trainer(const TrainingBudget& budget) {
  if (trainer_ && training_budget_ == budget) return *trainer_;
  training_budget_ = budget;
  const auto trace_paths = [this](std::span<const TrainingPixel> pixels, const LearnedLight& learned,
                                  std::uint32_t bounces) {
    IntegratorSettings integrator = integrator_;
    integrator.shadow_rays = integrator.gloss_rays = integrator.transmission_rays = 1;
    integrator.learned = learned;
    integrator.bounces = bounces;
    Worker& worker = workers_.local();
    worker.ranges.clear();
    for (const TrainingPixel& pixel : pixels) worker.ranges.push_back({pixel.pixel, pixel.seed, 0, pixel.paths});
    return worker.tracer->train(integrator, worker.ranges);
  };
  const auto trace_probes = [this](std::span<const VisibilityProbe> probes) {
    return workers_.local().tracer->trace_probes(probes);
  };
  return trainer_.emplace(
      scene_, TrainingTracer{trace_paths, trace_probes},
      GuidingTrainer::Options{options_.seed, budget.paths, integrator_.bounces, integrator_.follows_diffuse,
                              double{budget.samples_per_pixel} * options_.shards});
}

void FilmAccumulator::trace_tile(const IntegratorSettings& integrator, Purpose purpose,
                                 std::span<const PixelSamples> tile) {
  Worker& worker = workers_.local();
  worker.ranges.clear();
  std::uint64_t samples = 0;
  for (const PixelSamples& request : tile) {
    if (purpose == Purpose::kEdges && film_.pixels[request.pixel].count == 1) {
      for_each_array(film_, [&](auto& records) { records[request.pixel] = {}; });
    }
    add_ranges(request, worker.ranges);
    samples += request.count;
  }
  count({samples, worker.tracer->trace(integrator, worker.ranges, film_)});
}

void FilmAccumulator::trace(const RoundParameters& parameters, TileQueue& tiles,
                            const std::function<bool()>& carry_on) {
  IntegratorSettings integrator = integrator_;
  integrator.measures_cost = parameters.purpose == Purpose::kPilot;
  if (parameters.purpose == Purpose::kCentres) integrator.antialias = false;
  if (parameters.training.paths > 0) {
    if (!trainer(parameters.training).advance(carry_on)) return;
    integrator.learned = trainer_->learned();
  }

  std::atomic<bool> stopped = false;
  std::mutex asking;
  const auto take_tiles = [&](int /*thread*/) {
    while (!stopped && !tbb::is_current_task_group_canceling()) {
      const std::span<const PixelSamples> tile = tiles.take();
      if (tile.empty()) return;
      trace_tile(integrator, parameters.purpose, tile);
      if (const std::unique_lock lock{asking, std::try_to_lock}; lock && !stopped) stopped = !carry_on();
    }
  };
  tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), take_tiles, tbb::simple_partitioner{});
}

void FilmAccumulator::trace(const Round& round) {
  TileQueue tiles{in_tile_order(round.counts, film_.size)};
  trace(round.parameters, tiles, [] { return true; });
}

void FilmAccumulator::count_training_rays(const TrainingBudget& budget) {
  trainer(budget).advance([] { return true; });
  count({trainer_->camera_rays(), trainer_->rays()});
}

void FilmAccumulator::clear() {
  for_each_array(film_, [](auto& records) { records.assign(records.size(), {}); });
  camera_rays_ = rays_ = 0;
}

void FilmAccumulator::count(const RayCount& more) {
  camera_rays_ += more.camera;
  rays_ += more.all;
}

}  // namespace sfumato
