#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace sfumato {

/// Flushes denormal numbers to zero while it lives. They are many times slower on x86, and dim paths make them.
class FlushToZero {
#if defined(__x86_64__)
 public:
  FlushToZero() { _mm_setcsr(saved_ | kFlushAndTreatAsZero); }
  ~FlushToZero() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kFlushAndTreatAsZero = 0x8040;
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace sfumato
