// Guards against files that are small on the disk and huge in memory.
#pragma once

#include <atomic>
#include <cstdint>

#include "sfumato/error.hpp"

namespace sfumato {

/// The most bytes that a model of `stored` bytes may decompress to.
double decompression_limit(double stored);

/// Throws if `decompressed` bytes are past that limit, or more than there is memory for.
void require_safe_decompression(double decompressed, double stored, const Location& where);

/// Checks the memory that is left as it is taken in pieces too small to check one by one, such as a model's textures.
/// Thread-safe.
class MemoryGuard {
 public:
  /// Counts bytes that have just been allocated. Throws if little memory is left.
  void note(std::uint64_t bytes, const Location& where);

 private:
  std::atomic<std::uint64_t> taken_ = 0;
};

}  // namespace sfumato
