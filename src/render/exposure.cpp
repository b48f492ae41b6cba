#include "render/exposure.hpp"

#include <tbb/parallel_for.h>

#include <mutex>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace sfumato {
namespace {

/// Small enough to share out evenly and to stop soon, and large enough to fill several waves.
constexpr std::uint64_t kSamplesInUnit = 8192;
constexpr int kStripHeight = 8;
constexpr std::uint32_t kPixelsForEachPaired = 16;

/// Denormal numbers are many times slower on x86, and dim paths make them.
class FlushToZero {
#if defined(__x86_64__)
 public:
  FlushToZero() { _mm_setcsr(saved_ | kFlushAndTreatAsZero); }
  ~FlushToZero() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kFlushAndTreatAsZero = 0x8040;
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace

Exposure::Exposure(const CompiledScene& scene, const Isa& isa, const Options& options)
    : options_(options),
      workers_([&scene, isa] { return Worker{std::unique_ptr<Tracer>{isa.make_tracer(scene)}, {}}; }) {
  const Size size{static_cast<int>(scene.camera.size.x), static_cast<int>(scene.camera.size.y)};
  const std::size_t pixels = static_cast<std::size_t>(size.width) * size.height;
  film_ = {size, std::vector<Tally>(pixels), std::vector<Guides>(options.guides ? pixels : 0),
           std::vector<Catch>(scene.any_surface(surface_flag::kCatchesShadows) ? pixels : 0)};

  order_.reserve(pixels);
  for (int top = 0; top < size.height; top += kStripHeight) {
    for (int x = 0; x < size.width; ++x) {
      for (int y = top; y < min(top + kStripHeight, size.height); ++y) order_.push_back(y * size.width + x);
    }
  }
}

void Exposure::add_jobs(const Pattern& pattern, std::uint32_t pixel, std::uint32_t count,
                        std::vector<Job>& jobs) const {
  const Tally& tally = film_.tallies[pixel];
  const std::uint32_t seed = hash(hash(options_.seed), pixel);
  const auto add = [&](bool is_second, std::uint32_t had, std::uint32_t more) {
    if (more == 0) return;
    const std::uint32_t half_seed = hash(seed, is_second ? 1 : 0);
    jobs.push_back(pattern.is_progressive() ? Job{pixel, half_seed, had, more, is_second}
                                            : Job{pixel, hash(half_seed, had), 0, more, is_second});
  };
  const bool paired = options_.pairing == Pairing::kAll ||
                      (options_.pairing == Pairing::kSome && hash(pixel) % kPixelsForEachPaired == 0);
  const std::uint32_t to_second = paired ? (tally.count + count) / 2 - tally.second_count : 0;
  add(false, tally.count - tally.second_count, count - to_second);
  add(true, tally.second_count, to_second);
}

bool Exposure::add_round(const Round& round, const std::function<bool()>& carry_on) {
  std::vector<std::size_t> cuts{0};
  std::uint64_t in_unit = 0;
  for (std::size_t i = 0; i < order_.size(); ++i) {
    in_unit += round.counts[order_[i]];
    if (in_unit < kSamplesInUnit && i + 1 < order_.size()) continue;
    cuts.push_back(i + 1);
    in_unit = 0;
  }

  std::atomic<bool> stopped = false;
  std::mutex asking;
  const auto trace_unit = [&](std::size_t unit) {
    if (const std::unique_lock lock{asking, std::try_to_lock}; lock && !stopped) stopped = !carry_on();
    if (stopped) return;

    Worker& worker = workers_.local();
    worker.jobs.clear();
    std::uint64_t samples = 0;
    for (std::size_t i = cuts[unit]; i < cuts[unit + 1]; ++i) {
      const std::uint32_t count = round.counts[order_[i]];
      if (count == 0) continue;
      if (round.replaces) forget(order_[i]);
      add_jobs(round.recipe.pattern, order_[i], count, worker.jobs);
      samples += count;
    }
    [[maybe_unused]] const FlushToZero flush_to_zero;
    rays_ += worker.tracer->trace(round.recipe, worker.jobs, film_);
    camera_rays_ += samples;
  };
  tbb::parallel_for(std::size_t{0}, cuts.size() - 1, trace_unit, tbb::simple_partitioner{});
  return !stopped;
}

void Exposure::forget(std::size_t pixel) {
  film_.tallies[pixel] = {};
  if (!film_.guides.empty()) film_.guides[pixel] = {};
  if (!film_.catches.empty()) film_.catches[pixel] = {};
}

}  // namespace sfumato
