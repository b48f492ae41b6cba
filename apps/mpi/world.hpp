#pragma once

#include <mpi.h>

#include <deque>
#include <list>

#include "sfumato/long_render.hpp"

namespace sfumato::mpi {

/// All the ranks that were started together. There is one MpiCommunicator in a process, and it must end in finish() or
/// abort().
class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator(int& argc, char**& argv);

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  void send(int receiver, std::string bytes) override;
  std::optional<Message> poll() override;

  [[nodiscard]] static std::string host();

  /// Waits for the other ranks to finish too.
  void finish();
  /// Ends all ranks at once.
  [[noreturn]] static void abort(int status);

 private:
  /// MPI reads or writes its bytes until the request is done, so it must not move.
  struct Transfer {
    Message message;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void forget_what_is_sent();

  int rank_ = 0;
  int size_ = 1;
  std::list<Transfer> outgoing_;
  std::deque<Transfer> incoming_;
};

}  // namespace sfumato::mpi
