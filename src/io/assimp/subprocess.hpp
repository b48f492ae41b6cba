// Running an importer as a program of its own. apps/importer/sandbox.hpp is the other side.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sfumato {

struct ResourceLimits {
  double bytes = 0;    ///< Of memory, beyond the program itself and its input.
  double seconds = 0;  ///< Of processor time.
};

/// The path of one of Sfumato's programs, which is found from where this library is and never through PATH. Throws
/// Error, for the `model` that needs it, if it is missing.
std::filesystem::path find_program(std::string_view name, const std::filesystem::path& model);

/// Runs `program ARGUMENT BYTES SECONDS` on `input`, and returns its answer; or nothing, if it crashed or passed its
/// limits. Both messages go over a socket that is its standard input, each after its size in 8 bytes.
std::optional<std::string> run_sandboxed(const std::filesystem::path& program, std::string argument,
                                         std::string_view input, const ResourceLimits& most);

}  // namespace sfumato
