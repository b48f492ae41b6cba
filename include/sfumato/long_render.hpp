// Renders that outlast a process, or take more than one. docs/long-renders.md describes them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace sfumato {

/// Carries bytes between processes that render together. It is called from any thread, but by one at a time.
class Communicator {
 public:
  struct Message {
    int sender = 0;
    std::string bytes{};
  };

  virtual ~Communicator() = default;

  /// This process's number, from 0. Process 0 leads.
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Does not wait. What one process sends another arrives in order.
  virtual void send(int receiver, std::string bytes) = 0;
  /// The next message, if one has come. Does not wait.
  virtual std::optional<Message> poll() = 0;

  /// Waits for the next message, and leaves the processor to others meanwhile.
  Message receive();
};

/// Neither a checkpoint nor a communicator changes the pixels.
struct LongRender {
  /// Progress is saved here at intervals, when the monitor stops the render, and at the end. If the file exists, the
  /// render goes on from it, under any budget; if it is damaged or of another job, Error is thrown and it stays.
  std::filesystem::path checkpoint{};
  double checkpoint_every = 60;  ///< Seconds.

  /// All its processes must render the same frame of the same scene. The leader gets the picture and keeps the
  /// checkpoint; the others get a Frame with no pixels. The monitor of any can stop all.
  Communicator* communicator = nullptr;

  double seconds_spent = 0;  ///< Of Settings::time, before the call: on loading, for one.
};

/// With what goes beside it: the `sharp` pass has a checkpoint of its own.
void remove_checkpoint(const std::filesystem::path& file);

}  // namespace sfumato
