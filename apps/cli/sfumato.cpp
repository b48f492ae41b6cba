#include <malloc.h>
#include <sys/resource.h>

#include <cstdio>

#include "commands.hpp"

int main(int argc, char** argv) {
  // Each arena of malloc reserves 64 MB of addresses, which `ulimit -v` counts as taken.
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
  try {
    return sfumato::cli::run(argc, argv, nullptr);
  } catch (...) {
    const auto [status, message] = sfumato::cli::current_failure();
    std::fprintf(stderr, "%s\n", message.c_str());
    return status;
  }
}
