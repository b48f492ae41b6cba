// `sfumato render` on every rank, with MPI to carry the messages between them.
#include <cstdio>
#include <thread>

#include "commands.hpp"
#include "world.hpp"

namespace sfumato::mpi {
namespace {

/// A fault that all ranks share is told once, by rank 0, which ends the others within this time.
constexpr std::chrono::seconds kLeaderFirst{1};

[[noreturn]] void fail(const cli::Failure& failure, int rank) {
  if (rank != 0) {
    std::this_thread::sleep_for(kLeaderFirst);
    std::fprintf(stderr, "On rank %d (%s): ", rank, MpiCommunicator::host().c_str());
  }
  std::fprintf(stderr, "%s\n", failure.message.c_str());
  MpiCommunicator::abort(failure.status);
}

}  // namespace
}  // namespace sfumato::mpi

int main(int argc, char** argv) {
  using namespace sfumato;
  std::optional<mpi::MpiCommunicator> world;
  int status = cli::kDone;
  try {
    status = cli::run(argc, argv, &world.emplace(argc, argv));
  } catch (...) {
    const cli::Failure failure = cli::current_failure();
    const int rank = world ? world->rank() : 0;
    // Rank 0 may still be saving, and ends the others once it has.
    if (rank == 0 || failure.status != cli::kInterrupted) mpi::fail(failure, rank);
  }
  world->finish();
  return status;
}
