// A fault inside MPI ends all ranks by itself, so no call's result needs a check.
#include "world.hpp"

#include <cstdlib>
#include <thread>
#include <utility>

#include "sfumato/error.hpp"

namespace sfumato::mpi {
namespace {

constexpr int kTag = 0;

bool is_done(MPI_Request& request) {
  int done = 0;
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

}  // namespace

MpiCommunicator::MpiCommunicator(int& argc, char**& argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED) {
    throw Error{{.problem = "this MPI cannot be called from threads", .remedy = "use one with MPI_THREAD_SERIALIZED"}};
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
}

void MpiCommunicator::send(int receiver, std::string bytes) {
  if (!std::in_range<int>(bytes.size())) {
    throw Error{{.problem = "a message is too large for MPI", .remedy = "use more ranks, each with fewer threads"}};
  }
  auto& [message, request] = outgoing_.emplace_back(Transfer{{rank_, std::move(bytes)}});
  MPI_Isend(message.bytes.data(), static_cast<int>(message.bytes.size()), MPI_BYTE, receiver, kTag, MPI_COMM_WORLD,
            &request);
}

void MpiCommunicator::forget_what_is_sent() {
  for (auto transfer = outgoing_.begin(); transfer != outgoing_.end();) {
    transfer = is_done(transfer->request) ? outgoing_.erase(transfer) : std::next(transfer);
  }
}

std::optional<Communicator::Message> MpiCommunicator::poll() {
  forget_what_is_sent();
  for (;;) {
    int found = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, kTag, MPI_COMM_WORLD, &found, &handle, &status);
    if (found == 0) break;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    auto& [message, request] = incoming_.emplace_back(Transfer{{status.MPI_SOURCE, std::string(size, '\0')}});
    MPI_Imrecv(message.bytes.data(), size, MPI_BYTE, &handle, &request);
  }

  if (incoming_.empty() || !is_done(incoming_.front().request)) return std::nullopt;
  Message message = std::move(incoming_.front().message);
  incoming_.pop_front();
  return message;
}

std::string MpiCommunicator::host() {
  std::string name(MPI_MAX_PROCESSOR_NAME, '\0');
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return name.substr(0, length);
}

void MpiCommunicator::finish() {
  // MPI's own waits spin, and would take cores from a rank that is still denoising.
  MPI_Request all_are_here = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &all_are_here);
  for (; !is_done(all_are_here) || !outgoing_.empty(); forget_what_is_sent()) {
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  MPI_Finalize();
}

void MpiCommunicator::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace sfumato::mpi
