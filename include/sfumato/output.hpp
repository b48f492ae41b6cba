#pragma once

#include <filesystem>
#include <string_view>

namespace sfumato {

/// Writes the file whole or not at all: if this throws Error, or the process dies, an earlier file is still there.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Throws what write_file would for this path, and leaves any file there as it is.
void check_output_path(const std::filesystem::path& file);

}  // namespace sfumato
