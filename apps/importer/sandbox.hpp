// The child's side of run_sandboxed(), in src/io/assimp/subprocess.hpp.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace sfumato {

/// Takes the input, gives up the means to open any file or socket, sets the limits on memory and processor time that
/// the command line gave, and sends back what `work` makes of the input. Returns the exit status.
int serve_in_sandbox(const char* most_bytes, const char* most_seconds,
                     const std::function<std::string(std::string_view)>& work);

}  // namespace sfumato
