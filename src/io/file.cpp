#include "io/file.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "sfumato/error.hpp"

namespace sfumato {

std::string read_file(const std::filesystem::path& file) {
  const auto unreadable = [&](const std::string& reason) {
    return Error{{{file}, "cannot read this file: " + reason, "check the path, and that you may read it"}};
  };
  std::error_code fault;
  const auto status = std::filesystem::status(file, fault);
  if (fault) throw unreadable(fault.message());
  if (!std::filesystem::is_regular_file(status)) throw unreadable("it is a folder, a device or a pipe");

  std::string bytes(std::filesystem::file_size(file), '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw unreadable(std::generic_category().message(errno));
  }
  return bytes;
}

std::string extension_of(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace sfumato
