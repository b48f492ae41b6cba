#include "io/decompression_guard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sfumato/limits.hpp"
#include "util/require.hpp"

namespace sfumato {

double decompression_limit(double stored) {
  return std::min<double>(limits::kDecompressedBytesForAnyFile + limits::kDecompressionRatio * stored,
                          limits::kDecompressedBytes);
}

void require_safe_decompression(double decompressed, double stored, const Location& where) {
  if (decompressed > decompression_limit(stored)) {
    throw Error{{where,
                 fmt::format("its {:.0f} bytes would unpack to {:.0f} MB, past the limit of {:.0f} MB for that size",
                             stored, decompressed / 1e6, decompression_limit(stored) / 1e6),
                 "if that is right, split the model or export it uncompressed; if not, export it again"}};
  }
  require_memory(decompressed, "this model", where);
}

void MemoryGuard::note(std::uint64_t bytes, const Location& where) {
  constexpr std::uint64_t kStep = 32'000'000;
  const std::uint64_t before = taken_.fetch_add(bytes);
  if (before / kStep != (before + bytes) / kStep) require_memory(2 * kStep, "the next part of this model", where);
}

}  // namespace sfumato
