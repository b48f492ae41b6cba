// Guards against files that are small on the disk and huge in memory.
#pragma once

#include <atomic>
#include <cstdint>

#include "sfumato/error.hpp"

namespace sfumato {

/// The most that a model of `stored` bytes may unpack to.
double most_expanded(double stored);

/// Throws if `expanded` bytes are more than that, or than there is memory for.
void require_expansion(double expanded, double stored, const Location& where);

/// Minds the memory that is taken in pieces too small to ask for one by one, such as a model's textures.
/// For any threads.
class MemoryWatch {
 public:
  /// Throws if, now that these bytes have been taken, little is left.
  void note(std::uint64_t bytes, const Location& where);

 private:
  std::atomic<std::uint64_t> taken_ = 0;
};

}  // namespace sfumato
