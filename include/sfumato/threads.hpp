// For programs that fork. A child has none of its parent's threads, and can start its own only if those had ended.
#pragma once

namespace sfumato {

/// Keeps the library's threads waiting between calls, until end_threads().
void keep_threads();

/// Ends the library's threads, which start again when they are next needed. Call it before fork(). It fails, and
/// returns false, while there is a Renderer, or while another thread that has called the library is alive.
bool end_threads();

}  // namespace sfumato
