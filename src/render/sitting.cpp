#include "render/sitting.hpp"

#include <algorithm>

#include "base/fault.hpp"
#include "render/crew.hpp"

namespace sfumato {
namespace {

/// Minds the clock, the monitor, the checkpoint and the crew while the rounds run.
class Leader {
 public:
  Leader(Progress& progress, const Sitting& sitting, Statistics& statistics)
      : sitting_(sitting),
        statistics_(statistics),
        progress_(progress),
        crew_(sitting.how.team, progress.exposure, sitting.job),
        checkpoint_(sitting.how.checkpoint) {
    if (has_checkpoint()) checkpoint_ = resume(checkpoint_, sitting.job, progress_, sitting.on_warning);
    earlier_seconds_ = progress_.seconds;
  }

  bool run() {
    while (!is_interrupted_ && has_round()) {
      has_picture_ = has_picture_ || progress_.rounds.fewest_samples() > 0;
      if (is_out_of_time()) break;
      trace_until_pause();
      if (is_time_to_save()) save();
    }
    if (has_unsaved_work_ && has_checkpoint()) save();
    crew_.dismiss(!is_interrupted_);
    statistics_.bytes_shared = crew_.bytes_shared();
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
    std::optional<Round> next = serially([&] { return progress_.rounds.next(seconds()); });
    statistics_.rounds += next ? 1 : 0;
    if (next) progress_.round = std::move(*next);
    return next.has_value();
  }

  /// Leaves in the round only what is still to do.
  void trace_until_pause() {
    Round& round = progress_.round;
    Units units{serially([&] { return portions_of(round.counts, progress_.exposure.film().size); })};
    const auto share_out = [&] {
      crew_.exchange(round.manner, units);
      return true;
    };
    serially(share_out);
    progress_.exposure.trace(round.manner, units, [&] {
      return carry_on() && !is_out_of_time() && !is_time_to_save() && serially(share_out);
    });
    crew_.collect();

    has_unsaved_work_ = true;
    if (units.left() == 0) return round.counts.clear();
    for (const Portion& portion : units.taken()) round.counts[portion.pixel] = 0;
  }

  bool carry_on() {
    const Rounds& rounds = progress_.rounds;
    done_ = std::clamp(max(rounds.samples_so_far() / rounds.plan.expected_samples, share_of_time()), done_, 1.0);
    is_interrupted_ = crew_.asks_to_stop() || (sitting_.on_progress && !sitting_.on_progress(done_));
    return !is_interrupted_;
  }

  /// A full disk must not cost the picture too, so the render goes on, and tries again at the next interval.
  void save() {
    progress_.seconds = seconds();
    try {
      write_checkpoint(checkpoint_, sitting_.job, progress_);
      has_unsaved_work_ = has_failed_to_save_ = false;
    } catch (const std::exception&) {
      const Diagnostic fault = current_fault();
      if (!std::exchange(has_failed_to_save_, true)) {
        sitting_.on_warning({{checkpoint_}, "the checkpoint is out of date: " + fault.problem, fault.remedy});
      }
    }
    saved_at_ = Clock::now();
  }

  [[nodiscard]] double seconds() const { return earlier_seconds_ + seconds_since(start_); }
  [[nodiscard]] double share_of_time() const {
    const std::optional<double>& allowed = progress_.rounds.budget().seconds;
    return allowed ? seconds() / max(*allowed, 1e-9) : 0;
  }
  [[nodiscard]] bool is_out_of_time() const { return has_picture_ && share_of_time() >= 1; }
  [[nodiscard]] bool has_checkpoint() const { return !checkpoint_.empty(); }
  [[nodiscard]] bool is_time_to_save() const {
    return has_checkpoint() && seconds_since(saved_at_) >= sitting_.how.checkpoint_every;
  }

  Clock::time_point start_ = Clock::now();
  Clock::time_point saved_at_ = start_;
  const Sitting& sitting_;
  Statistics& statistics_;
  Progress& progress_;
  Crew crew_;
  std::filesystem::path checkpoint_;
  double earlier_seconds_ = 0;
  double done_ = 0;
  bool has_picture_ = false;  ///< Until then, running out of time does not stop a round.
  bool has_unsaved_work_ = false;
  bool has_failed_to_save_ = false;
  bool is_interrupted_ = false;
};

}  // namespace

bool run_rounds(Progress& progress, const Sitting& sitting, Statistics& statistics) {
  if (!sitting.only_helps()) return Leader{progress, sitting, statistics}.run();
  const auto carry_on = [&] { return !sitting.on_progress || sitting.on_progress(0); };
  return help_leader(*sitting.how.team, progress.exposure, sitting.job, carry_on);
}

}  // namespace sfumato
