#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <exception>

#include "common/failure.hpp"

namespace sfumato::cli {

/// Steps that do not depend on each other, such as the writing of each output: one that fails does not stop the rest.
class Attempts {
 public:
  /// Keeps the first fault for rethrow(), and prints any later one.
  void run(const auto& step) {
    try {
      step();
    } catch (const std::exception&) {
      if (first_fault_) return fmt::print(stderr, "{}\n", current_failure().message);
      first_fault_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (first_fault_) std::rethrow_exception(first_fault_);
  }

 private:
  std::exception_ptr first_fault_;
};

}  // namespace sfumato::cli
