#pragma once

#include <new>

#include "sfumato/error.hpp"

namespace sfumato {

/// What the Error or the failed allocation that is being handled says to the user. Any other exception is thrown on.
inline Diagnostic current_fault() {
  try {
    throw;
  } catch (const Error& error) {
    return error.diagnostic();
  } catch (const std::bad_alloc&) {
    return {.problem = "there is not enough memory", .remedy = "allow the process more memory"};
  }
}

}  // namespace sfumato
