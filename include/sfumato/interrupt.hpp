#pragma once

#include <functional>

namespace sfumato {

/// Asked often while files are read and while a scene is posed and built, from several threads at once. It must be
/// quick, and must not throw. Returning false makes the call throw Interrupted.
using CarryOn = std::function<bool()>;

/// Unwinds work that the caller asked to stop. It is not a fault, so handlers of std::exception let it pass.
struct Interrupted {};

}  // namespace sfumato
