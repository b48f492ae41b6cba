#pragma once

#include "common/failure.hpp"

namespace sfumato::cli {

/// From now on the first SIGINT, SIGTERM or SIGUSR1 is only noted, and a second ends the process at once.
void catch_interrupts();

/// Does what the first signal would.
void interrupt();

bool is_interrupted();

/// Throws Interrupted after a signal.
void stop_if_interrupted();

}  // namespace sfumato::cli
