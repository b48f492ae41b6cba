#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <atomic>
#include <functional>
#include <span>

#include "trace/tracer.hpp"

namespace sfumato {

/// Which pixels share their samples between two independent patterns. The two halves' difference gives the error,
/// where the spread of single samples would overstate it; but two patterns converge more slowly than one.
enum class Pairing : std::uint8_t { kNone, kSome, kAll };

struct Round {
  const Recipe& recipe;
  std::span<const std::uint32_t> counts;  ///< Samples for each pixel.
  bool replaces = false;                  ///< A pixel that gets any drops those it had, and starts its pattern again.
};

/// A film that takes samples round by round, on all threads. The same rounds give the same bits on any number of them.
class Exposure {
 public:
  struct Options {
    std::uint32_t seed = 0;
    bool guides = false;
    Pairing pairing = Pairing::kNone;
  };

  /// `scene` must outlive it.
  Exposure(const CompiledScene& scene, const Isa& isa, const Options& options);

  /// `carry_on` is asked now and then, by one thread at a time, and the round is cut short once it says no. Returns
  /// whether the round was whole.
  bool add_round(const Round& round, const std::function<bool()>& carry_on);

  [[nodiscard]] const Film& film() const { return film_; }
  [[nodiscard]] std::size_t pixels() const { return film_.tallies.size(); }
  [[nodiscard]] std::uint64_t camera_rays() const { return camera_rays_; }
  [[nodiscard]] std::uint64_t rays() const { return rays_; }

 private:
  struct Worker {
    std::unique_ptr<Tracer> tracer;
    std::vector<Job> jobs;
  };

  void forget(std::size_t pixel);
  void add_jobs(const Pattern& pattern, std::uint32_t pixel, std::uint32_t count, std::vector<Job>& jobs) const;

  Options options_;
  Film film_;
  std::vector<std::uint32_t> order_;  ///< Of the pixels, such that those close in it are close in the picture.
  tbb::enumerable_thread_specific<Worker> workers_;
  std::atomic<std::uint64_t> camera_rays_ = 0;
  std::atomic<std::uint64_t> rays_ = 0;
};

}  // namespace sfumato
