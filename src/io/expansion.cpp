#include "io/expansion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sfumato/limits.hpp"
#include "util/require.hpp"

namespace sfumato {

double most_expanded(double stored) {
  return std::min<double>(limits::kFreeExpansion + limits::kExpansionRatio * stored, limits::kExpandedBytes);
}

void require_expansion(double expanded, double stored, const Location& where) {
  if (expanded > most_expanded(stored)) {
    throw Error{{where,
                 fmt::format("its {:.0f} bytes would unpack to {:.0f} MB, past the limit of {:.0f} MB for that size",
                             stored, expanded / 1e6, most_expanded(stored) / 1e6),
                 "if that is right, split the model or export it uncompressed; if not, export it again"}};
  }
  require_memory(expanded, "this model", where);
}

void MemoryWatch::note(std::uint64_t bytes, const Location& where) {
  constexpr std::uint64_t kStep = 32'000'000;
  const std::uint64_t before = taken_.fetch_add(bytes);
  if (before / kStep != (before + bytes) / kStep) require_memory(2 * kStep, "the next part of this model", where);
}

}  // namespace sfumato
