#pragma once

namespace sfumato::cli {

/// Unwinds the work after Ctrl-C, so that temporary files are removed.
struct Interrupted {};

/// From now on the first Ctrl-C is only noted, and the second ends the process at once.
void catch_interrupts();

bool is_interrupted();

/// Throws Interrupted if Ctrl-C was pressed.
void stop_if_interrupted();

}  // namespace sfumato::cli
