#pragma once

#include <filesystem>
#include <string>

namespace sfumato {

/// The bytes of an ordinary file, or the first `most` of them. Throws Error for anything else, or if it cannot be read.
std::string read_file(const std::filesystem::path& file, std::size_t most = std::string::npos);

/// The file's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace sfumato
