#include "distributed/rank_scheduler.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <thread>

#include "distributed/bytes.hpp"

namespace sfumato {
namespace {

/// A helper has its next batch at hand while it traces one, and so need not wait for the leader.
constexpr std::size_t kBatchesInHand = 2;
/// A batch is this part of a fair share of what is left, so that all end together (Polychronopoulos and Kuck 1987).
constexpr std::size_t kBatchesInShare = 4;
constexpr std::size_t kMostUnitsForThread = 32;
constexpr std::chrono::microseconds kBetweenPolls{200};

/// A helper's first message.
struct Greeting {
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

void put_records(std::string& bytes, const Film& film, std::span<const PixelSamples> shares) {
  for_each_array(film, [&]<class Record>(const std::vector<Record>& records) {
    bytes.reserve(bytes.size() + sizeof(ArrayHead) + shares.size() * sizeof(Record));
    bytes += bytes_of(ArrayHead{sizeof(Record), shares.size()});
    for (const PixelSamples& share : shares) bytes += bytes_of(records[share.pixel]);
  });
}

void take_records(ByteReader& reader, Film& film, std::span<const PixelSamples> shares) {
  for_each_array(film, [&]<class Record>(std::vector<Record>& records) {
    const std::vector<Record> taken = reader.take_array<Record>();
    reader.expect(taken.size() == shares.size());
    for (std::size_t i = 0; i < taken.size(); ++i) records.at(shares[i].pixel) = taken[i];
  });
}

}  // namespace

Communicator::Message Communicator::receive() {
  for (;; std::this_thread::sleep_for(kBetweenPolls)) {
    if (std::optional<Message> message = poll()) return std::move(*message);
  }
}

RankScheduler::RankScheduler(Communicator* communicator, FilmAccumulator& accumulator, const Fingerprint& job)
    : communicator_(communicator),
      accumulator_(accumulator),
      helpers_(communicator != nullptr ? communicator->size() - 1 : 0),
      threads_(tbb::this_task_arena::max_concurrency()) {
  for (std::size_t i = 0; i < helpers_.size(); ++i) {
    const Communicator::Message message = communicator_->receive();
    const auto greeting = reader_of(message).take<Greeting>();
    if (const std::optional<std::string> difference = difference_between(greeting.job, job)) {
      throw Error{{.problem = fmt::format("rank {} has another job than rank 0: {}", message.sender, *difference),
                   .remedy = "give every rank the same files and options"}};
    }
    helpers_[message.sender - 1] = {message.sender, greeting.threads};
    threads_ += greeting.threads;
  }
}

void RankScheduler::hand_out(const RoundParameters& parameters, TileQueue& tiles, Helper& helper) {
  const std::size_t for_thread = tiles.left() / (kBatchesInShare * threads_);
  const std::span<const PixelSamples> batch =
      tiles.take(helper.threads * std::clamp<std::size_t>(for_thread, 1, kMostUnitsForThread));
  if (batch.empty()) return;

  std::string bytes;
  put(bytes, Order::kTrace);
  put(bytes, parameters);
  put_array(bytes, batch);
  put_records(bytes, accumulator_.film(), batch);
  bytes_shared_ += bytes.size();
  communicator_->send(helper.rank, std::move(bytes));
  helper.batches.push_back(batch);
}

void RankScheduler::take_in(const Communicator::Message& message) {
  Helper& helper = helpers_[message.sender - 1];
  ByteReader reader = reader_of(message);
  const auto report = reader.take<Report>();
  take_records(reader, accumulator_.film(), helper.batches.front());
  helper.batches.pop_front();
  bytes_shared_ += message.bytes.size();
  accumulator_.count(report.rays);
  asks_to_stop_ = asks_to_stop_ || report.asks_to_stop != 0;
}

void RankScheduler::exchange(const RoundParameters& parameters, TileQueue& tiles) {
  if (helpers_.empty()) return;
  while (const std::optional<Communicator::Message> message = communicator_->poll()) take_in(*message);
  for (std::size_t in_hand = 0; in_hand < kBatchesInHand; ++in_hand) {
    for (Helper& helper : helpers_) {
      if (helper.batches.size() == in_hand) hand_out(parameters, tiles, helper);
    }
  }
}

void RankScheduler::collect() {
  for (const Helper& helper : helpers_) {
    while (!helper.batches.empty()) take_in(communicator_->receive());
  }
}

void RankScheduler::dismiss(bool is_complete) {
  std::string bytes;
  put(bytes, is_complete ? Order::kEndComplete : Order::kEndUnfinished);
  for (const Helper& helper : helpers_) communicator_->send(helper.rank, bytes);
}

bool help_leader(Communicator& communicator, FilmAccumulator& accumulator, const Fingerprint& job,
                 const std::function<bool()>& carry_on) {
  std::string greeting;
  put(greeting, Greeting{job, static_cast<std::uint64_t>(tbb::this_task_arena::max_concurrency())});
  communicator.send(0, greeting);

  // Polling between units also keeps large messages moving, both ways.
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
