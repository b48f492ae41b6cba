// The inputs with which the fuzzers once found a fault. Each is named for it, with its target's extension.
#include "fuzz/targets.hpp"
#include "io/file.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {
namespace {

TEST(Fuzz, FindingsAreReadOrRefusedWithARemedy) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator{SFUMATO_FINDINGS}) {
    const std::filesystem::path& file = entry.path();
    SCOPED_TRACE(file);
    ++count;
    try {
      fuzz_targets().at(extension_of(file).substr(1))(read_file(file));
    } catch (const Error& refusal) {
      EXPECT_NE(refusal.diagnostic().remedy, "");
    }
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace sfumato::test
