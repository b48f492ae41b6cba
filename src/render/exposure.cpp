#include "render/exposure.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include <mutex>

#include "render/flush_to_zero.hpp"

namespace sfumato {
namespace {

constexpr std::uint32_t kPixelsForEachPaired = 16;

}  // namespace

Exposure::Exposure(const CompiledScene& scene, const Isa& isa, const Recipe& recipe, const Options& options)
    : scene_(scene),
      recipe_(recipe),
      options_(options),
      workers_([&scene, isa] { return Worker{std::unique_ptr<Tracer>{isa.make_tracer(scene)}, {}}; }) {
  const Size size{static_cast<int>(scene.camera.size.x), static_cast<int>(scene.camera.size.y)};
  const std::size_t pixels = static_cast<std::size_t>(size.width) * size.height;
  film_ = {size, std::vector<Tally>(pixels), std::vector<Guides>(options.guides ? pixels : 0),
           std::vector<Catch>(scene.any_surface(surface_flag::kCatchesShadows) ? pixels : 0)};
}

void Exposure::add_jobs(const Portion& portion, std::vector<Job>& jobs) const {
  const std::uint32_t pixel = portion.pixel;
  const Tally& tally = film_.tallies[pixel];
  const std::uint32_t seed = hash(hash(options_.seed), pixel);
  const auto add = [&](bool is_second, std::uint32_t had, std::uint32_t more) {
    if (more == 0) return;
    const std::uint32_t half_seed = hash(seed, is_second ? 1 : 0);
    jobs.push_back(recipe_.pattern.is_progressive() ? Job{pixel, half_seed, had, more, is_second}
                                                    : Job{pixel, hash(half_seed, had), 0, more, is_second});
  };
  // Under an earlier budget the pixel may have been paired when it now would not be, or the other way round.
  const bool paired = options_.pairing == Pairing::kAll || tally.second_count > 0 ||
                      (options_.pairing == Pairing::kSome && hash(pixel) % kPixelsForEachPaired == 0);
  const std::uint32_t to_second =
      paired ? min((tally.count + portion.count) / 2 - tally.second_count, portion.count) : 0;
  add(false, tally.count - tally.second_count, portion.count - to_second);
  add(true, tally.second_count, to_second);
}

Scouts& Exposure::scouts(std::uint32_t paths) {
  if (!scouts_ || scouts_->paths() != paths) {
    scouts_.emplace(scene_, recipe_, [this]() -> Tracer& { return *workers_.local().tracer; }, options_.seed, paths);
  }
  return *scouts_;
}

void Exposure::trace_unit(const Recipe& recipe, Purpose purpose, std::span<const Portion> unit) {
  Worker& worker = workers_.local();
  worker.jobs.clear();
  std::uint64_t samples = 0;
  for (const Portion& portion : unit) {
    if (purpose == Purpose::kEdges && film_.tallies[portion.pixel].count == 1) {
      for_each_array(film_, [&](auto& records) { records[portion.pixel] = {}; });
    }
    add_jobs(portion, worker.jobs);
    samples += portion.count;
  }
  [[maybe_unused]] const FlushToZero flush_to_zero;
  count({samples, worker.tracer->trace(recipe, worker.jobs, film_)});
}

void Exposure::trace(const Manner& manner, Units& units, const std::function<bool()>& carry_on) {
  Recipe recipe = recipe_;
  recipe.measures_cost = manner.purpose == Purpose::kPilot;
  if (manner.purpose == Purpose::kCentres) recipe.antialias = false;
  if (manner.scouts > 0) {
    if (!scouts(manner.scouts).advance(carry_on)) return;
    recipe.survey = scouts(manner.scouts).survey();
  }

  std::atomic<bool> stopped = false;
  std::mutex asking;
  const auto take_units = [&](int /*thread*/) {
    while (!stopped && !tbb::is_current_task_group_canceling()) {
      const std::span<const Portion> unit = units.take();
      if (unit.empty()) return;
      trace_unit(recipe, manner.purpose, unit);
      if (const std::unique_lock lock{asking, std::try_to_lock}; lock && !stopped) stopped = !carry_on();
    }
  };
  tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), take_units, tbb::simple_partitioner{});
}

void Exposure::trace(const Round& round) {
  Units units{portions_of(round.counts, film_.size)};
  trace(round.manner, units, [] { return true; });
}

void Exposure::count_scouts(std::uint32_t paths) {
  scouts(paths).advance([] { return true; });
  count(scouts(paths).rays());
}

void Exposure::clear() {
  for_each_array(film_, [](auto& records) { records.assign(records.size(), {}); });
  camera_rays_ = rays_ = 0;
}

void Exposure::count(const RayCount& more) {
  camera_rays_ += more.camera;
  rays_ += more.all;
}

}  // namespace sfumato
