#include "render/render_loop.hpp"

#include <algorithm>

#include "distributed/rank_scheduler.hpp"
#include "util/fault.hpp"

namespace sfumato {
namespace {

/// Runs the scheduler's rounds, and meanwhile watches the clock, reports progress, saves checkpoints and feeds the
/// other ranks.
class RenderLoop {
 public:
  RenderLoop(Progress& progress, const RenderSession& session, Statistics& statistics)
      : session_(session),
        statistics_(statistics),
        progress_(progress),
        ranks_(session.how.communicator, progress.accumulator, session.job),
        checkpoint_(session.how.checkpoint) {
    if (has_checkpoint()) checkpoint_ = resume(checkpoint_, session.job, progress_, session.on_warning);
    earlier_seconds_ = progress_.seconds;
  }

  bool run() {
    while (!is_interrupted_ && has_round()) {
      has_picture_ = has_picture_ || progress_.scheduler.fewest_samples() > 0;
      if (is_out_of_time()) break;
      trace_until_pause();
      if (is_time_to_save()) save();
    }
    if (has_unsaved_work_ && has_checkpoint()) save();
    ranks_.dismiss(!is_interrupted_);
    statistics_.bytes_shared = ranks_.bytes_shared();
    return !is_interrupted_;
  }

 private:
  /// Does work that more ranks would not shorten, and notes its time.
  template <class Work>
  auto serially(Work work) {
    const Clock::time_point start = Clock::now();
    auto result = work();
    statistics_.serial_seconds += seconds_since(start);
    return result;
  }

  /// Asks for the next round, unless some of the last is left.
  bool has_round() {
    if (!progress_.round.counts.empty()) return true;
    std::optional<Round> next = serially([&] { return progress_.scheduler.next(seconds()); });
    statistics_.rounds += next ? 1 : 0;
    if (next) progress_.round = std::move(*next);
    return next.has_value();
  }

  /// Traces the current round until it ends or must pause, and leaves in it only the samples that are still to do.
  void trace_until_pause() {
    Round& round = progress_.round;
    TileQueue tiles{serially([&] { return in_tile_order(round.counts, progress_.accumulator.film().size); })};
    const auto exchange_tiles = [&] {
      ranks_.exchange(round.parameters, tiles);
      return true;
    };
    serially(exchange_tiles);
    progress_.accumulator.trace(round.parameters, tiles, [&] {
      return carry_on() && !is_out_of_time() && !is_time_to_save() && serially(exchange_tiles);
    });
    ranks_.collect();

    has_unsaved_work_ = true;
    if (tiles.left() == 0) return round.counts.clear();
    for (const PixelSamples& samples : tiles.taken()) round.counts[samples.pixel] = 0;
  }

  bool carry_on() {
    const AdaptiveScheduler& scheduler = progress_.scheduler;
    done_ =
        std::clamp(max(scheduler.samples_so_far() / scheduler.plan.expected_samples, fraction_of_time()), done_, 1.0);
    is_interrupted_ = ranks_.asks_to_stop() || (session_.on_progress && !session_.on_progress(done_));
    return !is_interrupted_;
  }

  /// A full disk must not cost the picture too, so the render goes on, and tries again at the next interval.
  void save() {
    progress_.seconds = seconds();
    try {
      write_checkpoint(checkpoint_, session_.job, progress_);
      has_unsaved_work_ = has_failed_to_save_ = false;
    } catch (const std::exception&) {
      const Diagnostic fault = current_fault();
      if (!std::exchange(has_failed_to_save_, true)) {
        session_.on_warning({{checkpoint_}, "the checkpoint is out of date: " + fault.problem, fault.remedy});
      }
    }
    saved_at_ = Clock::now();
  }

  [[nodiscard]] double seconds() const { return earlier_seconds_ + seconds_since(start_); }
  [[nodiscard]] double fraction_of_time() const {
    const std::optional<double>& allowed = progress_.scheduler.budget().seconds;
    return allowed ? seconds() / max(*allowed, 1e-9) : 0;
  }
  [[nodiscard]] bool is_out_of_time() const { return has_picture_ && fraction_of_time() >= 1; }
  [[nodiscard]] bool has_checkpoint() const { return !checkpoint_.empty(); }
  [[nodiscard]] bool is_time_to_save() const {
    return has_checkpoint() && seconds_since(saved_at_) >= session_.how.checkpoint_every;
  }

  Clock::time_point start_ = Clock::now();
  Clock::time_point saved_at_ = start_;
  const RenderSession& session_;
  Statistics& statistics_;
  Progress& progress_;
  RankScheduler ranks_;
  std::filesystem::path checkpoint_;
  double earlier_seconds_ = 0;
  double done_ = 0;
  bool has_picture_ = false;  ///< Whether every pixel has a sample. Until then, time cannot run out.
  bool has_unsaved_work_ = false;
  bool has_failed_to_save_ = false;
  bool is_interrupted_ = false;
};

}  // namespace

bool run_rounds(Progress& progress, const RenderSession& session, Statistics& statistics) {
  if (!session.only_helps()) return RenderLoop{progress, session, statistics}.run();
  const auto carry_on = [&] { return !session.on_progress || session.on_progress(0); };
  return help_leader(*session.how.communicator, progress.accumulator, session.job, carry_on);
}

}  // namespace sfumato
