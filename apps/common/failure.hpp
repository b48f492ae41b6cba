#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "sfumato/error.hpp"

namespace sfumato::cli {

enum ExitStatus : std::uint8_t { kDone = 0, kFault = 1, kWrongUsage = 2, kInterrupted = 130 };

struct Failure {
  ExitStatus status = kFault;
  std::string message{};
};

/// What the exception that is being handled means to the user. A fault that names no file is laid at `input`.
Failure current_failure(const std::filesystem::path& input = {});

}  // namespace sfumato::cli
