#include "frame_scheduler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>
#include <iterator>
#include <set>
#include <sstream>
#include <thread>

#include "interrupt.hpp"

namespace sfumato::cli {
namespace {

using Render = std::function<RunStatistics(int)>;

// The leader sends a frame's number and gets back its statistics; or else one of these words is sent.
constexpr const char* kNoMore = "no more";
constexpr const char* kStop = "stop";
constexpr std::chrono::milliseconds kPollInterval{2};

/// Renders a frame on a thread of its own, so that this one is free to answer messages.
std::future<std::string> start(const Render& render, int frame) {
  return std::async(std::launch::async, [&render, frame]() -> std::string {
    try {
      return render(frame).to_message();
    } catch (const Interrupted&) {
      return kStop;
    }
  });
}

bool ends_soon(const std::future<std::string>& work) {
  return work.wait_for(kPollInterval) == std::future_status::ready;
}

void serve_leader(Communicator& communicator, const Render& render) {
  for (std::string order; (order = communicator.receive().bytes) != kNoMore;) {
    if (order == kStop) throw Interrupted{};
    std::future<std::string> work = start(render, std::stoi(order));
    while (!ends_soon(work)) {
      if (communicator.poll()) interrupt();
    }
    communicator.send(0, work.get());
  }
}

class FrameScheduler {
 public:
  FrameScheduler(Communicator& communicator, const std::vector<int>& frames, const Render& render)
      : communicator_(communicator), frames_(frames), render_(render) {}

  RunStatistics run() {
    for (int rank = 0; rank < communicator_.size(); ++rank) give_work(rank);
    RunStatistics total;
    while (!busy_.empty()) {
      pass_on_interruption();
      const std::optional<Communicator::Message> report = next_report();
      if (!report) continue;
      if (report->bytes == kStop) {
        interrupt();
      } else {
        total.add(RunStatistics::from_message(report->bytes));
      }
      busy_.erase(report->sender);
      give_work(report->sender);
    }
    stop_if_interrupted();
    return total;
  }

 private:
  void give_work(int rank) {
    if (assigned_ == frames_.size() || is_interrupted()) {
      if (rank != 0) communicator_.send(rank, is_interrupted() ? kStop : kNoMore);
      return;
    }
    const int frame = frames_[assigned_++];
    busy_.insert(rank);
    if (rank != 0) return communicator_.send(rank, fmt::to_string(frame));
    own_work_ = start(render_, frame);
  }

  std::optional<Communicator::Message> next_report() {
    if (std::optional<Communicator::Message> message = communicator_.poll()) return message;
    if (own_work_.valid())
      return ends_soon(own_work_) ? std::optional{Communicator::Message{0, own_work_.get()}} : std::nullopt;
    std::this_thread::sleep_for(kPollInterval);
    return std::nullopt;
  }

  void pass_on_interruption() {
    if (!is_interrupted() || has_passed_on_) return;
    has_passed_on_ = true;
    for (const int rank : busy_) {
      if (rank != 0) communicator_.send(rank, kStop);
    }
  }

  Communicator& communicator_;
  const std::vector<int>& frames_;
  const Render& render_;
  std::size_t assigned_ = 0;
  std::set<int> busy_;
  std::future<std::string> own_work_;
  bool has_passed_on_ = false;
};

}  // namespace

std::vector<int> agree_on_frames(Communicator& communicator, const std::vector<int>& frames, const std::string& stamp) {
  if (communicator.rank() == 0) {
    const std::string message = fmt::format("{}\n{}", stamp, fmt::join(frames, " "));
    for (int rank = 1; rank < communicator.size(); ++rank) communicator.send(rank, message);
    return frames;
  }
  std::istringstream message{communicator.receive().bytes};
  if (std::string leaders; !std::getline(message, leaders) || leaders != stamp) {
    throw Error{{.problem = "this rank has another scene or other settings than rank 0",
                 .remedy = "give every rank the same files and options"}};
  }
  return {std::istream_iterator<int>{message}, {}};
}

RunStatistics distribute_frames(Communicator& communicator, const std::vector<int>& frames, const Render& render) {
  if (communicator.rank() == 0) return FrameScheduler{communicator, frames, render}.run();
  serve_leader(communicator, render);
  return {};
}

}  // namespace sfumato::cli
