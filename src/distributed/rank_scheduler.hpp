// Sharing the tiles of one picture among the ranks of a Communicator.
//
// The leader alone has the whole film. It sends a worker some tiles with their pixels' records, and gets the records
// back with the samples added. So workers keep nothing, and who traced what makes no difference to the bits.
#pragma once

#include <deque>
#include <functional>

#include "distributed/fingerprint.hpp"
#include "render/scheduler/film_accumulator.hpp"
#include "sfumato/long_render.hpp"

namespace sfumato {

/// The side of the leader, which is rank 0.
class RankScheduler {
 public:
  /// Waits until every worker has called help_leader(). Throws Error if one has another job. Without a communicator,
  /// there are no workers, and nothing below does anything.
  RankScheduler(Communicator* communicator, FilmAccumulator& accumulator, const Fingerprint& job);

  /// Takes in the work that has come back, and hands out more. Does not wait.
  void exchange(const RoundParameters& parameters, TileQueue& tiles);
  /// Waits for all the work that is out.
  void collect();
  /// Lets the workers return from help_leader(), with this answer.
  void dismiss(bool is_complete);

  [[nodiscard]] bool asks_to_stop() const { return asks_to_stop_; }
  [[nodiscard]] std::uint64_t bytes_shared() const { return bytes_shared_; }

 private:
  struct Worker {
    int rank = 0;
    std::size_t threads = 0;
    std::deque<std::span<const PixelSamples>> batches{};  ///< Sent and not yet returned, oldest first.
  };

  void hand_out(const RoundParameters& parameters, TileQueue& tiles, Worker& worker);
  void take_in(const Communicator::Message& message);

  Communicator* communicator_;
  FilmAccumulator& accumulator_;
  std::vector<Worker> workers_;  ///< From rank 1.
  std::size_t threads_;          ///< The sum over all ranks.
  std::uint64_t bytes_shared_ = 0;
  bool asks_to_stop_ = false;
};

/// A worker's side: traces what the leader sends, until it is dismissed. Once `carry_on` says no, the leader is asked
/// to stop. Returns whether the picture is complete.
bool help_leader(Communicator& communicator, FilmAccumulator& accumulator, const Fingerprint& job,
                 const std::function<bool()>& carry_on);

}  // namespace sfumato
