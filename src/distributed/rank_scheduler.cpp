#include "distributed/rank_scheduler.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <thread>

#include "distributed/bytes.hpp"

namespace sfumato {
namespace {

/// A worker has its next batch at hand while it traces one, and so need not wait for the leader.
constexpr std::size_t kBatchesInFlight = 2;
/// Guided self-scheduling: what is left is cut into this many batches for each thread, so batches shrink and all ranks
/// end together (Polychronopoulos and Kuck 1987).
constexpr std::size_t kBatchesPerThread = 4;
constexpr std::size_t kMaxTilesPerThread = 32;
constexpr std::chrono::microseconds kPollInterval{200};

/// A worker's first message.
struct Handshake {
  Fingerprint job{};
  std::uint64_t threads = 0;
};

/// The head of each message from the leader.
enum class Order : std::uint8_t { kTrace, kEndComplete, kEndUnfinished };

/// The head of a batch that comes back.
struct Report {
  RayCount rays{};
  std::uint64_t asks_to_stop = 0;
};

ByteReader reader_of(const Communicator::Message& message) {
  return {message.bytes,
          {.problem = fmt::format("cannot read a message from rank {}", message.sender),
           .remedy = "run the same version of Sfumato on every rank"}};
}

void put_records(std::string& bytes, const Film& film, std::span<const PixelSamples> pixels) {
  for_each_array(film, [&]<class Record>(const std::vector<Record>& records) {
    bytes.reserve(bytes.size() + sizeof(ArrayHead) + pixels.size() * sizeof(Record));
    bytes += bytes_of(ArrayHead{sizeof(Record), pixels.size()});
    for (const PixelSamples& samples : pixels) bytes += bytes_of(records[samples.pixel]);
  });
}

void take_records(ByteReader& reader, Film& film, std::span<const PixelSamples> pixels) {
  for_each_array(film, [&]<class Record>(std::vector<Record>& records) {
    const std::vector<Record> taken = reader.take_array<Record>();
    reader.expect(taken.size() == pixels.size());
    for (std::size_t i = 0; i < taken.size(); ++i) records.at(pixels[i].pixel) = taken[i];
  });
}

}  // namespace

Communicator::Message Communicator::receive() {
  for (;; std::this_thread::sleep_for(kPollInterval)) {
    if (std::optional<Message> message = poll()) return std::move(*message);
  }
}

RankScheduler::RankScheduler(Communicator* communicator, FilmAccumulator& accumulator, const Fingerprint& job)
    : communicator_(communicator),
      accumulator_(accumulator),
      workers_(communicator != nullptr ? communicator->size() - 1 : 0),
      threads_(tbb::this_task_arena::max_concurrency()) {
  for (std::size_t i = 0; i < workers_.size(); ++i) {
    const Communicator::Message message = communicator_->receive();
    const auto handshake = reader_of(message).take<Handshake>();
    if (const std::optional<std::string> difference = difference_between(handshake.job, job)) {
      throw Error{{.problem = fmt::format("rank {} has another job than rank 0: {}", message.sender, *difference),
                   .remedy = "give every rank the same files and options"}};
    }
    workers_[message.sender - 1] = {message.sender, handshake.threads};
    threads_ += handshake.threads;
  }
}

void RankScheduler::hand_out(const RoundParameters& parameters, TileQueue& tiles, Worker& worker) {
  const std::size_t for_thread = tiles.left() / (kBatchesPerThread * threads_);
  const std::span<const PixelSamples> batch =
      tiles.take(worker.threads * std::clamp<std::size_t>(for_thread, 1, kMaxTilesPerThread));
  if (batch.empty()) return;

  std::string bytes;
  put(bytes, Order::kTrace);
  put(bytes, parameters);
  put_array(bytes, batch);
  put_records(bytes, accumulator_.film(), batch);
  bytes_shared_ += bytes.size();
  communicator_->send(worker.rank, std::move(bytes));
  worker.batches.push_back(batch);
}

void RankScheduler::take_in(const Communicator::Message& message) {
  Worker& worker = workers_[message.sender - 1];
  ByteReader reader = reader_of(message);
  const auto report = reader.take<Report>();
  take_records(reader, accumulator_.film(), worker.batches.front());
  worker.batches.pop_front();
  bytes_shared_ += message.bytes.size();
  accumulator_.count(report.rays);
  asks_to_stop_ = asks_to_stop_ || report.asks_to_stop != 0;
}

void RankScheduler::exchange(const RoundParameters& parameters, TileQueue& tiles) {
  if (workers_.empty()) return;
  while (const std::optional<Communicator::Message> message = communicator_->poll()) take_in(*message);
  for (std::size_t in_flight = 0; in_flight < kBatchesInFlight; ++in_flight) {
    for (Worker& worker : workers_) {
      if (worker.batches.size() == in_flight) hand_out(parameters, tiles, worker);
    }
  }
}

void RankScheduler::collect() {
  for (const Worker& worker : workers_) {
    while (!worker.batches.empty()) take_in(communicator_->receive());
  }
}

void RankScheduler::dismiss(bool is_complete) {
  std::string bytes;
  put(bytes, is_complete ? Order::kEndComplete : Order::kEndUnfinished);
  for (const Worker& worker : workers_) communicator_->send(worker.rank, bytes);
}

bool help_leader(Communicator& communicator, FilmAccumulator& accumulator, const Fingerprint& job,
                 const std::function<bool()>& carry_on) {
  std::string handshake;
  put(handshake, Handshake{job, static_cast<std::uint64_t>(tbb::this_task_arena::max_concurrency())});
  communicator.send(0, handshake);

  // Polling between tiles also keeps large messages moving, both ways.
  std::deque<Communicator::Message> inbox;
  const auto poll = [&] {
    if (std::optional<Communicator::Message> message = communicator.poll()) inbox.push_back(std::move(*message));
    return true;
  };
  for (;; inbox.pop_front()) {
    if (inbox.empty()) inbox.push_back(communicator.receive());
    ByteReader reader = reader_of(inbox.front());
    if (const auto order = reader.take<Order>(); order != Order::kTrace) return order == Order::kEndComplete;
    const auto parameters = reader.take<RoundParameters>();
    const std::vector<PixelSamples> batch = reader.take_array<PixelSamples>();
    take_records(reader, accumulator.film(), batch);

    const RayCount before = accumulator.rays();
    TileQueue tiles{batch};
    accumulator.trace(parameters, tiles, poll);
    const RayCount after = accumulator.rays();

    std::string bytes;
    put(bytes, Report{{after.camera - before.camera, after.all - before.all}, carry_on() ? 0U : 1U});
    put_records(bytes, accumulator.film(), batch);
    communicator.send(0, std::move(bytes));
  }
}

}  // namespace sfumato
