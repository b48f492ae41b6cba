#pragma once

#include <functional>
#include <optional>
#include <string>

namespace sfumato {

/// What a child process may take.
struct Ration {
  double bytes = 0;    ///< Beyond what this process has.
  double seconds = 0;  ///< Of processor time.
};

/// Does `work` in a child process that can open no file and no socket, and returns its result; or nothing, if it threw,
/// crashed or ran out of its ration. `work` has one thread, and must not use oneTBB.
std::optional<std::string> run_isolated(const std::function<std::string()>& work, const Ration& ration);

}  // namespace sfumato
