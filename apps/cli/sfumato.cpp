#include <cstdio>

#include "commands.hpp"

int main(int argc, char** argv) {
  try {
    return sfumato::cli::run(argc, argv, nullptr);
  } catch (...) {
    const auto [status, message] = sfumato::cli::current_failure();
    std::fprintf(stderr, "%s\n", message.c_str());
    return status;
  }
}
