// libFuzzer's way in. SFUMATO_FUZZ names the target.
#include <tbb/global_control.h>

#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.hpp"
#include "sfumato/error.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tbb::global_control one_thread{tbb::global_control::max_allowed_parallelism, 1};
  static const char* const name = std::getenv("SFUMATO_FUZZ");
  static const auto target = sfumato::test::fuzz_targets().at(name != nullptr ? name : "toml");
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const sfumato::Error& refusal) {
    if (refusal.diagnostic().problem.empty()) throw;
  }
  return 0;
}
