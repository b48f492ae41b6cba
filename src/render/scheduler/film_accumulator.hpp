#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <atomic>
#include <functional>
#include <span>

#include "guiding/trainer.hpp"
#include "kernel/tracer.hpp"
#include "render/scheduler/round.hpp"
#include "render/scheduler/tile_queue.hpp"

namespace sfumato {

/// Which pixels divide their samples between two independent sequences. The difference between the halves gives the
/// error, which the variance of single samples would overstate; but two sequences converge more slowly than one.
enum class Pairing : std::uint8_t { kNone, kSome, kAll };

/// Calls `visit` on each of the film's arrays that has a record for every pixel.
template <class AnyFilm, class Visit>
void for_each_array(AnyFilm& film, Visit visit) {
  visit(film.pixels);
  if (!film.features.empty()) visit(film.features);
  if (!film.catches.empty()) visit(film.catches);
}

/// A film that takes samples tile by tile, on all threads. The same tiles give the same bits on any number of them.
class FilmAccumulator {
 public:
  struct Options {
    std::uint32_t seed = 0;
    bool features = false;
    Pairing pairing = Pairing::kNone;
    int shards = 1;  ///< That will be merged into one picture, whose noise the bias of the cache must stay under.
  };

  /// `scene` and `integrator` must outlive it.
  FilmAccumulator(const SceneView& scene, const Isa& isa, const IntegratorSettings& integrator, const Options& options);

  /// Takes tiles until none is left, or `carry_on` says no. That is asked between tiles, by one thread at a time.
  /// Every tile that was taken is whole on return.
  void trace(const RoundParameters& parameters, TileQueue& tiles, const std::function<bool()>& carry_on);

  /// Traces the whole of a round.
  void trace(const Round& round);

  /// Forgets all samples and rays.
  void clear();

  /// Counts the rays of samples that came into the film from elsewhere.
  void count(const RayCount& more);

  /// Trains with this budget, and counts the rays that it took. trace() does not count them, since every rank and every
  /// resumed run traces the same training paths again.
  void count_training_rays(const TrainingBudget& budget);

  [[nodiscard]] Film& film() { return film_; }
  [[nodiscard]] const Film& film() const { return film_; }
  [[nodiscard]] std::size_t pixels() const { return film_.pixels.size(); }
  [[nodiscard]] RayCount rays() const { return {camera_rays_, rays_}; }

 private:
  struct Worker {
    std::unique_ptr<Tracer> tracer;
    std::vector<SampleRange> ranges;
  };

  GuidingTrainer& trainer(const TrainingBudget& budget);
  void trace_tile(const IntegratorSettings& integrator, Purpose purpose, std::span<const PixelSamples> tile);
  void add_ranges(const PixelSamples& request, std::vector<SampleRange>& ranges) const;

  const SceneView& scene_;
  const IntegratorSettings& integrator_;
  Options options_;
  Film film_;
  tbb::enumerable_thread_specific<Worker> workers_;
  TrainingBudget training_budget_;
  std::optional<GuidingTrainer> trainer_;
  std::atomic<std::uint64_t> camera_rays_ = 0;
  std::atomic<std::uint64_t> rays_ = 0;
};

}  // namespace sfumato
