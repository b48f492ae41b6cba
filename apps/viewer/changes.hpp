// The page keeps all that the user has changed as overrides, and sends them with every request. So what it shows is
// what `sfumato render` makes of the same overrides.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sfumato/load.hpp"

namespace sfumato::viewer {

using Overrides = std::vector<Override>;

/// Reads lines of KEY=VALUE. Throws UsageError for a key that the page has no business with, such as a file's.
Overrides parse_changes(const std::string& lines);

/// A `sfumato render` command, quoted for a POSIX shell.
std::string render_command(const std::filesystem::path& input, const Overrides& overrides);

}  // namespace sfumato::viewer
