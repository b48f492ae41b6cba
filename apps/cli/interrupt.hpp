#pragma once

namespace sfumato::cli {

/// Unwinds the work, once what can be saved of it is.
struct Interrupted {};

/// From now on the first SIGINT, SIGTERM or SIGUSR1 is only noted, and a second ends the process at once.
void catch_interrupts();

/// Does what the first signal would.
void interrupt();

bool is_interrupted();

/// Throws Interrupted after a signal.
void stop_if_interrupted();

}  // namespace sfumato::cli
