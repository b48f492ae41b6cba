// Stands in for an importer. Its first argument says how it is to behave in the sandbox.
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "sandbox.hpp"

int main(int /*argc*/, char** argv) {
  const std::string_view task = argv[1];
  return sfumato::serve_in_sandbox(argv[2], argv[3], [&](std::string_view input) -> std::string {
    if (task == "abort") std::abort();
    if (task == "allocate") return std::string(400'000'000, 'a').substr(input.size(), 1);
    if (task == "open") return open(std::string{input}.c_str(), O_RDONLY) < 0 ? "no" : "yes";
    if (task == "wait") pause();
    for (volatile bool goes_on = task == "spin"; goes_on;) continue;
    return std::string{input};
  });
}
